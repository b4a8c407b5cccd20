// The files that a run of the window can read, and the record of those that it does.
#pragma once

#include <optional>
#include <set>

#include "support/paths.h"
#include "viewer/protocol/messages.h"

namespace warpscope {

class OpenedFiles {
public:
    /// `disk` is empty in the page. `reply` is sent a FileRead for each path, once.
    OpenedFiles(std::map<std::string, std::string> files, FileReader course, FileReader disk,
                std::function<void(protocol::Reply)> reply)
        : files_(std::move(files)),
          course_(std::move(course)),
          disk_(std::move(disk)),
          reply_(std::move(reply)) {}

    /// For the compiler and the loaders. Throws InputError.
    std::string read(const std::string& path);
    /// For the program, which gets a file of the disk only if an argument names it.
    std::optional<std::string> open(const std::string& path, bool is_argument);

private:
    const std::string* find(const std::string& path, bool any_case);
    void report(const std::string& path, const std::string& name);

    std::map<std::string, std::string> files_;
    FileReader course_;
    FileReader disk_;
    std::function<void(protocol::Reply)> reply_;
    std::set<std::pair<std::string, std::string>> reported_;
};

}  // namespace warpscope
