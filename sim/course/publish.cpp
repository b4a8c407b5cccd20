#include "course/publish.h"

#include <fmt/core.h>

#include <sstream>

#include "course/course.h"
#include "course/exercise.h"
#include "course/markdown_file.h"
#include "session/assignments.h"

namespace warpscope {
namespace {

std::string written(const toml::table& table) {
    std::ostringstream text;
    text << table << "\n";
    return text.str();
}

std::string as_file(const std::string& settings, const std::string& title,
                    const std::string& text) {
    return fmt::format("+++\n{}+++\n# {}\n\n{}\n", settings, title, text);
}

/// Rewrites its file in `files`, and adds the values that it then names.
void leave_out_secrets(Exercise& exercise, const Lesson& lesson, CourseFiles& files) {
    toml::table settings = exercise.settings().root();
    toml::array tests;
    toml::array budgets;
    for (std::size_t index = 0; index < exercise.tests.size(); ++index) {
        if (exercise.tests[index].is_hidden) {
            continue;
        }
        toml::table test = *settings["test"][index].as_table();
        toml::table& expect = *test["expect"].as_table();
        for (std::size_t number = 0; const Exercise::Output& output : exercise.expected(index)) {
            if (Exercise::is_from_solution(*expect.get(output.buffer))) {
                const std::string name = fmt::format(".expected/{}-{}.bin", index, number++);
                files[path_beside(lesson.path, name)].assign(
                    reinterpret_cast<const char*>(output.bytes.data()), output.bytes.size());
                expect.insert_or_assign(output.buffer, toml::table{{"file", name}});
            }
        }
        tests.push_back(std::move(test));
    }
    for (std::size_t index = 0; index < exercise.budgets.size(); ++index) {
        if (!exercise.tests[exercise.budgets[index].test].is_hidden) {
            budgets.push_back(*settings["budget"][index].as_table());
        }
    }
    for (const char* key : {"solution", "plain", "budget"}) {
        settings.erase(key);
    }
    settings.insert_or_assign("test", std::move(tests));
    if (!budgets.empty()) {
        settings.insert("budget", std::move(budgets));
    }
    files[lesson.path] = as_file(written(settings), lesson.title, lesson.text);
}

void read_all_of(const Lesson& lesson, const FileReader& read_file) {
    read_file(lesson.path);
    for (const Lesson::Run& run : lesson.runs) {
        try {
            prepare_experiment({run.input, run.gpu, assignments_of(run.settings)}, read_file);
        } catch (const NeedsLaunch&) {
            continue;  // The window has a form for that.
        }
    }
    if (lesson.is_exercise()) {
        Exercise exercise(lesson.path, read_file);
        std::ranges::for_each(exercise.headers, read_file);
        for (std::size_t test = 0; test < exercise.tests.size(); ++test) {
            exercise.expected(test);
        }
    }
}

}  // namespace

CourseFiles publish(const CourseFiles& files) {
    const std::string folder(kCourseFolder);
    const Course course = read_course(files, folder);
    CourseFiles edited = files;
    std::vector<std::string> secrets;
    toml::array contents;
    for (const Lesson& lesson : course.lessons) {
        contents.push_back(lesson.name);
        if (lesson.is_exercise()) {
            Exercise exercise(lesson.path, course_reader(files));
            leave_out_secrets(exercise, lesson, edited);
            secrets.insert(secrets.end(), {to_lower(exercise.solution), to_lower(exercise.plain)});
            for (const Exercise::Test& test : exercise.tests) {
                if (std::ranges::count(lesson.tests, test.run.input, &Lesson::Run::input) == 0) {
                    secrets.push_back(to_lower(test.run.input));
                }
            }
        } else if (has_extension(lesson.path, ".md")) {
            const MarkdownFile file(files.at(lesson.path), lesson.path);
            edited[lesson.path] = as_file(file.front_matter, file.title, text_of(file.body));
        }
    }
    CourseFiles published;
    published[folder + "course.toml"] =
        written(toml::table{{"title", course.title}, {"contents", std::move(contents)}});
    const FileReader read_file = course_reader(std::move(edited));
    for (const Lesson& lesson : course.lessons) {
        read_all_of(lesson, [&](const std::string& path) {
            std::string bytes = read_file(path);
            return published[normal_path(path)] = std::move(bytes);
        });
        for (const auto& file : published) {
            if (std::ranges::count(secrets, to_lower(file.first)) != 0) {
                throw InputError({lesson.path},
                                 "it reads " + file.first +
                                     ", which is a solution or a hidden test and must be left out");
            }
        }
    }
    return published;
}

}  // namespace warpscope
