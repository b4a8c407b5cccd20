// warpscope grade: each submission in a process of its own, so that it can only fail alone.
#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <list>
#include <nlohmann/json.hpp>

#include "cli/grade_reports.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/submission.h"
#include "course/course.h"
#include "course/grader.h"
#include "support/os/processes.h"
#include "support/os/signals.h"
#include "support/suggest.h"

namespace warpscope::cli {
namespace {

constexpr int kPollMilliseconds = 2;

/// A folder comes before a built-in exercise of the same name only if it is written as a path.
Exercise open_exercise(const std::string& name, FileDigests& files) {
    std::vector<std::string> names;
    for (const Lesson& lesson : built_in_course().lessons) {
        if (lesson.is_exercise() && lesson.name == to_lower(name)) {
            if (host_file_exists(fmt::format("{}/{}", name, kExerciseFile))) {
                throw InputError({}, fmt::format("{} is both a folder here and a built-in "
                                                 "exercise; write ./{} for the folder",
                                                 quote(name), name));
            }
            return {lesson.path, course_reader()};
        }
        names.insert(names.end(), lesson.is_exercise() ? 1 : 0, lesson.name);
    }
    if (!names_a_file(name) && !host_file_exists(name)) {
        throw InputError({}, unknown_name("exercise", name, names));
    }
    return {
        normal_path(has_extension(name, ".md") ? name : fmt::format("{}/{}", name, kExerciseFile)),
        noting_reader(files)};
}

/// A misspelt figure would otherwise fail every submission that is right.
void check_figures(Exercise& exercise) {
    if (exercise.solution.empty()) {
        return;
    }
    const Grade grade = Grader(exercise, exercise.open(exercise.solution)).finish();
    for (std::size_t index = 0; grade.is_right() && index < exercise.budgets.size(); ++index) {
        if (const Exercise::Budget& budget = exercise.budgets[index];
            !grade.items[exercise.tests.size() + index].value) {
            throw InputError(budget.where,
                             "the solution's run has no number for " + quote(budget.figure));
        }
    }
}

Json grade_submission(Exercise& exercise, const std::string& argument) {
    NamedFile source;
    try {
        source = read_submission(argument, exercise.starter);
    } catch (const InputError& error) {
        return grade_json(argument, failed_grade(exercise, "input", error.what()));
    }
    return grade_json(argument, Grader(exercise, std::move(source)).finish());
}

class GradingJob {
public:
    GradingJob(Exercise& exercise, const Arguments& arguments, std::size_t index)
        : exercise_(exercise),
          arguments_(arguments),
          index_(index),
          child_([this] { return work(); }) {}

    /// Returns whether it has ended, and then fills in its grade.
    bool collect(Json& grades) {
        const std::optional<int> status = child_.poll();
        if (!status) {
            return false;
        }
        std::rewind(result_.get());
        Json result = *status == 0 ? Json::parse(result_.get()) : failure(*status);
        if (result.contains("mistake")) {
            const Json& mistake = result["mistake"];
            throw InputError({mistake[0], mistake[1], mistake[2]}, mistake[3]);
        }
        grades[index_] = std::move(result);
        return true;
    }

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    static constexpr int kOutOfRoom = 4;

    static File temporary_file() {
        File file(std::tmpfile(), std::fclose);
        return file ? std::move(file)
                    : throw InputError({}, "cannot make a temporary file: " + reason_for(errno));
    }

    int work() {
        limit_process(arguments_.grading.seconds, Bytes{arguments_.grading.memory_mib} << 20);
        Json result;
        try {
            result = grade_submission(exercise_, arguments_.inputs[index_]);
        } catch (const InputError& error) {
            const SourceLocation& where = error.where();
            result["mistake"] = {where.file, where.line, where.column, error.cause()};
        } catch (const std::bad_alloc&) {
            return kOutOfRoom;
        }
        return std::fputs(to_text(result).c_str(), result_.get()) >= 0 &&
                       std::fflush(result_.get()) == 0
                   ? 0
                   : 1;
    }

    Json failure(int status) const {
        const std::string& file = arguments_.inputs[index_];
        if (status == Signals::exit_status(SIGXCPU)) {
            const std::string most = counted(arguments_.grading.seconds, "second");
            return grade_json(
                file, failed_grade(exercise_, "time", "It took more than " + most + " to grade."));
        }
        return grade_json(
            file, status == kOutOfRoom
                      ? failed_grade(exercise_, "memory", "It needs more memory than it may use.")
                      : failed_grade(exercise_, "internal",
                                     fmt::format("The simulator ended with status {}.", status)));
    }

    Exercise& exercise_;
    const Arguments& arguments_;
    std::size_t index_;
    File result_ = temporary_file();
    Child child_;
};

Json grade_all(Exercise& exercise, const Arguments& arguments) {
    const std::size_t count = arguments.inputs.size();
    Json grades(count, Json());
    std::list<GradingJob> jobs;
    ProgressLine progress;
    for (std::size_t begun = 0; begun < count || !jobs.empty();) {
        while (begun < count && jobs.size() < arguments.jobs.value_or(available_cores())) {
            jobs.emplace_back(exercise, arguments, begun++);
        }
        if (jobs.remove_if([&](GradingJob& job) { return job.collect(grades); }) == 0) {
            Signals::sleep(kPollMilliseconds);
        }
        if (progress.is_due()) {
            progress.show(fmt::format("{} of {} graded", begun - jobs.size(), count));
        }
    }
    return grades;
}

/// For each submission. Files of one name are told apart by their whole paths.
std::vector<std::string> gradescope_paths(const Arguments& arguments) {
    const std::string& wanted = arguments.grading.gradescope;
    const std::vector<std::string>& inputs = arguments.inputs;
    if (wanted.empty()) {
        return {};
    }
    if (has_extension(wanted, ".json")) {
        return inputs.size() == 1 ? std::vector{wanted}
                                  : throw InputError({wanted},
                                                     "a results.json is of one submission; for "
                                                     "several, give --gradescope a folder");
    }
    const auto stem_of = [](const std::string& path) {
        return std::filesystem::path(path).stem().string();
    };
    std::vector<std::string> paths;
    for (const std::string& input : inputs) {
        const bool is_distinct = std::ranges::count(inputs, stem_of(input), stem_of) == 1;
        std::string name = is_distinct ? stem_of(input) : normal_path(input);
        std::ranges::replace(name, '/', '_');
        paths.push_back(
            fmt::format("{}/{}/results.json", wanted,
                        is_link(input) ? fmt::format("link-{}", paths.size() + 1) : name));
    }
    return paths;
}

}  // namespace

int grade(const Arguments& arguments) {
    FileDigests files;
    Exercise exercise = open_exercise(arguments.request.input, files);
    for (std::size_t test = 0; test < exercise.tests.size(); ++test) {
        exercise.expected(test);
    }
    check_figures(exercise);
    std::ranges::for_each(exercise.headers, std::bind_front(&Exercise::open, &exercise));
    const std::string& junit = arguments.grading.junit;
    const std::vector<std::string> results = gradescope_paths(arguments);
    OutputPaths paths(arguments);
    paths.protect(files);
    if (!junit.empty()) {
        paths.claim(junit, "--junit");
    }
    for (const std::string& path : results) {
        paths.claim(path, "--gradescope");
    }
    paths.prepare();

    const Json grades = grade_all(exercise, arguments);
    if (!junit.empty()) {
        replace_host_file(junit, junit_xml(arguments.request.input, grades));
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
        replace_host_file(results[index], to_text(gradescope_json(grades[index])) + "\n");
    }
    if (arguments.json) {
        print_json(grades);
    } else {
        fmt::print("{}", grades_text(grades));
    }
    return std::ranges::all_of(grades, [](const Json& each) { return each["passed"] == true; })
               ? 0
               : kExitNotPassed;
}

}  // namespace warpscope::cli
