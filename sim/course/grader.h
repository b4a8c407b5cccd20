// Takes one submission through an exercise's tests and budgets, a slice at a time.
#pragma once

#include "analysis/result_json.h"
#include "course/exercise.h"

namespace warpscope {

class Grader {
public:
    Grader(Exercise& exercise, NamedFile source)
        : exercise_(exercise), source_(std::move(source)), grade_(exercise.blank_grade()) {}

    /// A few milliseconds' work. Returns whether the grade has changed. It throws InputError for a
    /// mistake in the exercise, and never for one in the submission.
    bool advance();
    const Grade& finish();
    const Grade& grade() const { return grade_; }

private:
    struct Trial {
        Experiment experiment;
        Gpu gpu;
    };

    /// Each test runs functionally with the checks. If all pass, some run again, timed.
    std::size_t test() const { return step_ % exercise_.tests.size(); }
    bool is_timing() const { return step_ >= exercise_.tests.size(); }

    /// Returns false while the trial has further to go.
    bool continue_trial(std::span<const Exercise::Output> expected);
    void fail_test(const std::string& cause, const SourceLocation& where, std::string message);
    void measure(const Trial& trial);
    void take_next_step();
    void conclude();

    Exercise& exercise_;
    NamedFile source_;
    Grade grade_;
    std::size_t step_ = 0;
    std::optional<Trial> trial_;
    Cycle cycles_ = 0;
    std::map<std::size_t, Grade::Item> measured_;  ///< The budgets, until every test has passed.
};

/// With every test failed for one cause.
Grade failed_grade(const Exercise& exercise, const std::string& cause, const std::string& message);

Json grade_json(const std::string& file, const Grade& grade);

}  // namespace warpscope
