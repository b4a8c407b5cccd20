// What a file's name says, and files that name other files.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include "support/text.h"

namespace warpscope {

/// Returns a file's bytes, or throws InputError. The core itself never touches a file system.
using FileReader = std::function<std::string(const std::string& path)>;

/// As opposed to an example or a preset that is built in.
inline bool names_a_file(std::string_view name) {
    return name.find_first_of("./\\") != std::string_view::npos;
}

inline bool is_cuda_source(std::string_view path) {
    return std::ranges::any_of(
        std::array{".cu", ".cuh", ".cpp", ".cc", ".c"},
        [&](const char* extension) { return has_extension(path, extension); });
}

inline bool is_capture(std::string_view path) {
    return has_extension(path, ".wscap");
}

/// Without "." and "..", as far as its name alone can tell.
std::string normal_path(const std::string& path);

/// `path` as the file `base` means it.
inline std::string path_beside(const std::string& base, std::string path) {
    std::ranges::replace(path, '\\', '/');
    const bool absolute = path.starts_with('/') || path.find(":/") == 1;
    return absolute ? path : base.substr(0, base.size() - file_name(base).size()) + path;
}

}  // namespace warpscope
