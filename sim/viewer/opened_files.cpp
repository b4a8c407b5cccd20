#include "viewer/opened_files.h"

namespace warpscope {

std::string OpenedFiles::read(const std::string& path) {
    if (path.starts_with(kLessonFolder) && !files_.contains(path)) {
        if (const auto edited = files_.find(normal_path(path)); edited != files_.end()) {
            report(path, edited->first);
            return edited->second;
        }
        try {
            return course_(path);
        } catch (const InputError&) {
            // The user may have a folder of that name too.
            if (path.starts_with(kCourseFolder) && find(path, true) == nullptr) {
                throw;
            }
        }
    }
    if (const std::string* bytes = find(path, true)) {
        return *bytes;
    }
    if (!disk_) {
        report(path, "");
        throw InputError({path}, "this file has not been opened; open or drop it too");
    }
    return disk_(path);
}

std::optional<std::string> OpenedFiles::open(const std::string& path, bool is_argument) {
    if (const std::string* bytes = find(path, false)) {
        return *bytes;
    }
    try {
        return is_argument ? std::optional(read(path)) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// A browser gives files no folders, so there a name is enough. On the disk, one folder's common.h
/// is not another's.
const std::string* OpenedFiles::find(const std::string& path, bool any_case) {
    const auto key = [&](const std::string& name) {
        if (disk_) {
            return normal_path(name);
        }
        return any_case ? to_lower(file_name(name)) : std::string(file_name(name));
    };
    auto found = files_.find(path);
    if (found == files_.end()) {
        found = std::ranges::find_if(files_, [&](const auto& file) {
            return !file.first.starts_with(kLessonFolder) && key(file.first) == key(path);
        });
    }
    if (found == files_.end()) {
        return nullptr;
    }
    report(path, found->first);
    return &found->second;
}

void OpenedFiles::report(const std::string& path, const std::string& name) {
    if (reported_.emplace(path, name).second) {
        reply_(protocol::FileRead{path, name});
    }
}

}  // namespace warpscope
