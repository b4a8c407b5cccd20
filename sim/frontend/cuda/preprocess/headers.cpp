#include "cuda/preprocess/headers.h"

#include "support/paths.h"
#include "support/presets/embedded.h"

namespace warpscope::cuda {
namespace {

std::optional<SourceFile> library_file(std::string_view name) {
    const EmbeddedFile* file = find_embedded("library/" + std::string(name));
    if (file == nullptr) {
        return std::nullopt;
    }
    return SourceFile{"<" + std::string(name) + ">", std::string(file->text), true};
}

/// Each line of the index names a library file, and then the standard headers that it serves.
std::optional<SourceFile> standard_header(const std::string& name) {
    const std::string wanted = " " + to_lower(name) + " ";
    for (const std::string_view line : split(find_embedded("library/index.txt")->text, '\n')) {
        if (!line.starts_with('#') && (std::string(line) + " ").find(wanted) != std::string::npos) {
            return library_file(line.substr(0, line.find(':')));
        }
    }
    return std::nullopt;
}

std::optional<SourceFile> user_file(const std::string& path, const FileReader& read_file) {
    // One spelling for each file, or #pragma once would miss.
    const std::string normal = normal_path(path);
    std::string bytes;
    try {
        bytes = read_file(normal);
    } catch (const InputError&) {
        return std::nullopt;
    }
    return SourceFile{normal, decode_source(bytes, normal)};
}

}  // namespace

std::optional<SourceFile> find_header(const HeaderName& header, const SourceFile& includer,
                                      const CompileOptions& options, const FileReader& read_file) {
    if (includer.is_library) {
        return library_file(header.name);
    }
    std::vector<std::string> paths;
    if (header.quoted) {
        paths.push_back(path_beside(includer.path, header.name));
    }
    for (const std::string& folder : options.include_folders) {
        paths.push_back(path_beside(folder + "/", header.name));
    }
    for (const std::string& path : paths) {
        if (std::optional<SourceFile> file = user_file(path, read_file)) {
            return file;
        }
    }
    std::string name = header.name;
    std::ranges::replace(name, '\\', '/');
    if (std::optional<SourceFile> file = standard_header(name)) {
        return file;
    }
    // Course makefiles often pass "-I.".
    return header.quoted ? std::nullopt : user_file(path_beside(includer.path, name), read_file);
}

}  // namespace warpscope::cuda
