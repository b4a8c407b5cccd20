// warpscope course check and course build.
#include "course/course.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/error_json.h"
#include "cli/course_site.h"
#include "cli/lesson_faults.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "course/exercise_check.h"
#include "course/publish.h"
#include "support/suggest.h"

namespace warpscope::cli {
namespace {

class CourseFolder {
public:
    explicit CourseFolder(const std::string& path)
        : folder_(path.ends_with('/') ? path : path + "/"),
          files_(read_host_folder(path, kMaxCourseFiles, kMaxCourseBytes)) {
        for (const auto& [name, bytes] : files_) {
            placed_[std::string(kCourseFolder) + name] = bytes;
        }
    }

    /// Before a build, it prints only what is wrong.
    int check(const Arguments& arguments, bool is_for_build) const {
        Json json = {{"format", 1}, {"passed", true}};
        std::size_t failed = 0;
        const Course course = read_course(placed_, std::string(kCourseFolder));
        for (const Lesson& lesson : course.lessons) {
            std::vector<std::string> faults = exercise_faults(lesson);
            std::ranges::move(lesson_faults(lesson, course, files_), std::back_inserter(faults));
            const std::string file = on_disk(lesson.path);
            Json& entry = json["contents"].emplace_back();
            entry = {{"name", lesson.name},
                     {"kind", lesson.is_exercise() ? "exercise" : "lesson"},
                     {"passed", faults.empty()},
                     {"errors", Json::array()}};
            for (const std::string& fault : faults) {
                entry["errors"].push_back(error_json("claim", {file}, on_disk(fault)));
                for (bool is_first = true; const std::string_view line : split(fault, '\n')) {
                    const std::string text = on_disk(std::string(line));
                    fmt::print(stderr, "{}\n",
                               std::exchange(is_first, false) ? format_error({file}, text)
                                                              : "  " + printable(text));
                }
            }
            if (!faults.empty() && failed++ == 0) {
                json["passed"] = false;
                json["error"] = Json(json["contents"].back()["errors"][0]);
            }
            if (!arguments.json && !is_for_build) {
                print_line(fmt::format("{}  {}", faults.empty() ? "pass" : "FAIL",
                                       printable(lesson.name)));
                std::fflush(stdout);
            }
        }
        if (arguments.json && (failed != 0 || !is_for_build)) {
            print_json(json);
        } else if (!is_for_build) {
            print_line(fmt::format("\n{} of {} passed.", course.lessons.size() - failed,
                                   course.lessons.size()));
        }
        return failed == 0 ? 0 : kExitNotPassed;
    }

    int build(const Arguments& arguments) const {
        const std::string out = arguments.output.empty() ? "site" : arguments.output;
        const bool is_one_file = has_extension(out, ".html") || has_extension(out, ".htm");
        find_site();
        if (!is_one_file && is_within(folder_, out)) {
            throw InputError(
                {out}, "the course lies in this folder, so its solutions would be in the site");
        }
        if (const int status = check(arguments, true); status != 0) {
            return status;
        }
        const Course course = read_course(placed_, std::string(kCourseFolder));
        CourseFiles published;
        for (auto& [path, bytes] : publish(placed_)) {
            if (path.starts_with(kCourseFolder)) {
                published[path.substr(kCourseFolder.size())] = std::move(bytes);
            }
        }
        CourseFiles outputs;
        if (is_one_file) {
            outputs[out] = course_in_one_file(course.title, published);
        } else {
            for (auto& [name, bytes] : course_site(course.title, published)) {
                outputs[fmt::format("{}/{}", out, name)] = std::move(bytes);
            }
        }
        write(arguments, outputs);
        if (arguments.json) {
            Json json = {{"format", 1}, {"out", out}};
            for (const auto& file : published) {
                json["files"].push_back(file.first);
            }
            print_json(json);
        } else {
            print_line(fmt::format("{} has the course, without its solutions and hidden tests.",
                                   printable(out)));
        }
        return 0;
    }

    /// The same words, with the files named as the user has them.
    std::string on_disk(std::string text) const {
        return replaced(std::move(text), kCourseFolder, folder_);
    }

private:
    std::vector<std::string> exercise_faults(const Lesson& lesson) const {
        if (!lesson.is_exercise()) {
            return {};
        }
        try {
            Exercise exercise(lesson.path, course_reader(placed_));
            return check_exercise(exercise);
        } catch (const InputError& error) {
            return {error.what()};
        }
    }

    /// A page that is there already must be one of ours, and not the course's own home page.
    static void write(const Arguments& arguments, const CourseFiles& outputs) {
        OutputPaths paths(arguments);
        for (const auto& [path, bytes] : outputs) {
            if (has_extension(path, ".html") && host_file_exists(path) &&
                read_host_file(path).find(R"(<div id="mirror">)") == std::string::npos) {
                throw InputError(
                    {path},
                    "it is no page of Warpscope's, so it is kept; name another place with --out");
            }
            paths.claim(path, "the site");
        }
        paths.prepare();
        for (const auto& [path, bytes] : outputs) {
            replace_host_file(path, bytes);
        }
    }

    std::string folder_;
    CourseFiles files_;
    CourseFiles placed_;  ///< As the window has them.
};

}  // namespace

int course(const Arguments& arguments) {
    const std::string action = to_lower(arguments.listed);
    if (action != "check" && action != "build") {
        throw InputError({}, unknown_name("action", action, {"check", "build"}));
    }
    const CourseFolder folder(arguments.request.input);
    try {
        return action == "check" ? folder.check(arguments, false) : folder.build(arguments);
    } catch (const InputError& error) {
        const SourceLocation& where = error.where();
        throw InputError({folder.on_disk(where.file), where.line, where.column},
                         folder.on_disk(error.cause()));
    }
}

}  // namespace warpscope::cli
