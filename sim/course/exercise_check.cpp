#include "course/exercise_check.h"

#include <fmt/core.h>

#include "course/grader.h"
#include "support/suggest.h"

namespace warpscope {

std::vector<std::string> check_exercise(Exercise& exercise) {
    std::vector<std::string> faults;
    const auto grade_of = [&](const std::string& path) {
        return Grade(Grader(exercise, exercise.open(path)).finish());
    };
    const auto add_failures = [&](const char* who, const Grade& grade, bool with_budgets) {
        for (const Grade::Item& item : grade.items) {
            if (item.state == Grade::State::Failed && (with_budgets || !item.is_budget)) {
                faults.push_back(
                    fmt::format("{} fails {}: {}", who, quote(item.name), item.message));
            }
        }
    };
    if (grade_of(exercise.starter).has_passed()) {
        faults.emplace_back("the starter passes as it is");
    }
    if (!exercise.plain.empty()) {
        const Grade grade = grade_of(exercise.plain);
        add_failures("the plain solution", grade, false);
        if (grade.has_passed()) {
            faults.emplace_back("the plain solution meets every budget");
        }
    }
    if (!exercise.solution.empty()) {
        const Grade grade = grade_of(exercise.solution);
        add_failures("the solution", grade, grade.is_right());
    }
    return faults;
}

}  // namespace warpscope
