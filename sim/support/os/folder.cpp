// A whole folder of the host's disk.
#include <fmt/core.h>

#include <filesystem>

#include "support/error.h"
#include "support/os/host.h"
#include "support/text.h"

namespace warpscope {

std::map<std::string, std::string> read_host_folder(const std::string& folder,
                                                    std::size_t most_files, Bytes most_bytes) {
    namespace fs = std::filesystem;
    std::map<std::string, std::string> files;
    Bytes bytes = 0;
    try {
        for (auto entry = fs::recursive_directory_iterator(
                 folder, fs::directory_options::follow_directory_symlink);
             entry != fs::end(entry); ++entry) {
            if (entry->path().filename().string().starts_with('.')) {
                entry.disable_recursion_pending();
            } else if (entry->is_regular_file()) {
                bytes += entry->file_size();
                if (files.size() == most_files || bytes > most_bytes) {
                    throw InputError({folder},
                                     fmt::format("it has more than {} or {} MiB",
                                                 counted(most_files, "file"), most_bytes >> 20));
                }
                files[entry->path().lexically_relative(folder).generic_string()] =
                    read_host_file(entry->path().string());
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError({folder},
                         "cannot read it as a folder: " + reason_for(error.code().value()));
    }
    return files;
}

}  // namespace warpscope
