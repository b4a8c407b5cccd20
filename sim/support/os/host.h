// Files, time and memory use: the only platform calls, and never on the path of a simulated result.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "support/types.h"

namespace warpscope {

/// These throw InputError.
std::string read_host_file(const std::string& path);
void write_host_file(const std::string& path, std::span<const std::byte> data);
/// The file is then either whole or as it was, whenever the process dies or the disk fills.
void replace_host_file(const std::string& path, std::string_view bytes);
/// Along with its parents. It may be there already.
void make_host_folder(const std::string& path);

/// The files under it by their paths from there, but for names that start with a dot. Throws
/// InputError past either limit.
std::map<std::string, std::string> read_host_folder(const std::string& folder,
                                                    std::size_t most_files, Bytes most_bytes);

/// Of an errno. In our own words, because those of C libraries differ.
std::string reason_for(int error);

/// A file that takes the place of the one at `path` only once it is whole. Throws InputError.
class ReplacingFile {
public:
    explicit ReplacingFile(std::string path);
    ReplacingFile(const ReplacingFile&) = delete;
    ReplacingFile& operator=(const ReplacingFile&) = delete;
    ~ReplacingFile();

    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_;  ///< Where the path's links lead.
    std::string draft_;   ///< Empty for a device or a pipe, which is written directly.
    int descriptor_ = -1;
};

bool host_file_exists(const std::string& path);
/// These follow links, and are false for a path that leads nowhere.
bool is_same_file(const std::string& a, const std::string& b);
/// Whether `path` is `place`, or lies somewhere under it.
bool is_within(const std::string& path, const std::string& place);

bool errors_go_to_terminal();
/// Those that this process may use.
unsigned available_cores();

/// The most memory that this process has held.
Bytes peak_host_bytes();
/// The system may take back their memory, and they must not be read again.
void give_back_memory(std::span<char> bytes);

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
};

}  // namespace warpscope
