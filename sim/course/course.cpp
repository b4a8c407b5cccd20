#include "course/course.h"

#include <memory>

#include "course/exercise.h"
#include "course/lesson_file.h"
#include "support/presets/embedded.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

/// By name, the path of each lesson and exercise.
std::map<std::string, std::string> find_lessons(const CourseFiles& files,
                                                const std::string& folder) {
    std::map<std::string, std::string> found;
    for (const auto& [path, bytes] : files) {
        if (!path.starts_with(folder)) {
            continue;
        }
        const std::vector<std::string_view> parts =
            split(std::string_view(path).substr(folder.size()), '/');
        const std::string last = to_lower(parts.back());
        std::string name;
        const bool is_index = last == "lesson.md" || last == "lesson.toml" || last == kExerciseFile;
        if (is_index && parts.size() > 2) {
            throw InputError({path}, "its folder must lie directly in the course's");
        }
        if (is_index && parts.size() == 2) {
            name = parts[0];
        } else if (parts.size() == 1 && last.ends_with(".md") && last != "readme.md") {
            name = parts[0].substr(0, last.size() - 3);
        }
        if (!name.empty() && !found.emplace(to_lower(name), path).second) {
            throw InputError({path}, "another lesson or exercise has the name " + quote(name));
        }
    }
    return found;
}

}  // namespace

FileReader course_reader(CourseFiles files) {
    return [own = std::make_shared<const CourseFiles>(std::move(files))](const std::string& path) {
        const std::string normal = normal_path(path);
        auto found = own->find(normal);
        if (found == own->end()) {
            found = std::ranges::find(*own, to_lower(normal),
                                      [](const auto& file) { return to_lower(file.first); });
        }
        if (found != own->end()) {
            return found->second;
        }
        const EmbeddedFile* file =
            normal.starts_with(kLessonFolder) ? find_embedded(normal) : nullptr;
        return file != nullptr ? std::string(file->text)
                               : throw InputError({path}, "the course has no such file");
    };
}

Course read_course(const CourseFiles& files, const std::string& folder) {
    const std::map<std::string, std::string> found = find_lessons(files, folder);
    if (found.empty()) {
        throw InputError({folder},
                         "a course needs a lesson or an exercise: NAME.md, "
                         "NAME/lesson.md or NAME/exercise.md");
    }
    std::vector<std::string> known;
    std::ranges::transform(found, std::back_inserter(known),
                           [](auto& entry) { return entry.first; });
    std::vector<std::string> names = known;
    Course course = {"Course"};
    const auto index = std::ranges::find(files, to_lower(folder + "course.toml"),
                                         [](const auto& file) { return to_lower(file.first); });
    if (index != files.end()) {
        const TomlFile file(index->second, index->first);
        file.check_format();
        file.refuse_other_keys(file.root(), {"title", "contents", "format"});
        const toml::node& title = file.required(file.root(), "title", "a course");
        course.title = trim(file.string(title, "title"));
        if (course.title.empty()) {
            file.fail(title, "the title is empty");
        }
        if (const toml::node* contents = file.root().get("contents")) {
            names.clear();
            for (const toml::node& item : file.array(*contents, "contents")) {
                names.push_back(to_lower(file.string(item, "each item of contents")));
                if (!found.contains(names.back())) {
                    file.fail(item, unknown_name("lesson or exercise", names.back(), known));
                }
                if (std::ranges::count(names, names.back()) > 1) {
                    file.fail(item, quote(names.back()) + " is listed twice");
                }
            }
            if (names.empty()) {
                file.fail(*contents, "contents lists nothing");
            }
        }
    }
    const FileReader read_file = course_reader(files);
    for (const std::string& name : names) {
        course.lessons.push_back(read_lesson(name, found.at(name), read_file));
    }
    return course;
}

Course built_in_course() {
    const std::string exercises = std::string(kLessonFolder) + "exercises/";
    std::map<std::string, CourseFiles> courses;
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.path.starts_with(kLessonFolder) &&
            (file.path.ends_with(".md") || file.path.ends_with("/course.toml"))) {
            courses[file.path.starts_with(exercises) ? exercises : std::string(kLessonFolder)]
                .emplace(file.path, file.text);
        }
    }
    Course all;
    for (const auto& [folder, files] : courses) {
        std::ranges::move(read_course(files, folder).lessons, std::back_inserter(all.lessons));
    }
    return all;
}

}  // namespace warpscope
