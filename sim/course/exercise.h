// An exercise: its tests, what each must give, and its budgets. docs/exercises.md has the format.
#pragma once

#include "reports/course.h"
#include "reports/grade.h"
#include "session/workload/workload_file.h"

namespace warpscope {

inline constexpr std::string_view kExerciseFile = "exercise.md";

class Exercise {
public:
    static constexpr const char* kCycles = "Kernel cycles";

    struct Test {
        Lesson::Run run;
        double points = 1;
        bool is_hidden = false;
        bool is_timed = false;
        const toml::table* expect = nullptr;
    };

    struct Budget {
        std::string name;
        std::size_t test = 0;
        std::string figure;
        std::string label;  ///< What the student sees the figure called.
        std::optional<double> least;
        std::optional<double> most;
        double points = 1;
        std::string hint;
        SourceLocation where;
    };

    struct Output {
        std::string buffer;
        Type type = Type::None;
        std::vector<std::byte> bytes;
    };

    /// Throws InputError, as do the calls below.
    Exercise(const std::string& path, FileReader read_file);
    Exercise(const Exercise&) = delete;
    Exercise& operator=(const Exercise&) = delete;

    /// The first call for a test may run the solution.
    const std::vector<Output>& expected(std::size_t test);
    /// It can read the exercise's headers, and no other file.
    Experiment prepare(std::size_t test, const NamedFile& source, RunOptions options) const;
    /// Those tests go, with their budgets.
    void drop_hidden();
    /// With every item waiting.
    Grade blank_grade() const;
    NamedFile open(const std::string& path) const { return {path, read_file_(path)}; }
    const TomlFile& settings() const { return file_; }

    static bool is_from_solution(const toml::node& expected) {
        return expected.is_string() && to_lower(expected.as_string()->get()) == "solution";
    }

    // Paths. The last two may be empty.
    std::vector<std::string> headers;
    std::string starter;
    std::string solution;
    std::string plain;

    std::vector<Test> tests;
    std::vector<Budget> budgets;
    double tolerance = 1e-5;
    double absolute_tolerance = 0;
    Count limit = 10'000'000;  ///< Of a test's warp instructions, and of its cycles.

private:
    std::string path_of(std::string_view key) const;
    void add_test(const toml::table& table);
    void add_budget(const toml::table& table);
    void refuse_taken_name(const toml::table& table, const std::string& name) const;
    Experiment prepare_solution(std::size_t test) const;
    Gpu run_solution(std::size_t test, const Experiment& experiment) const;

    FileReader read_file_;
    WorkloadFile file_;
    std::map<std::size_t, std::vector<Output>> expected_;
};

}  // namespace warpscope
