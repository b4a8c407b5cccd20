// Files, time and memory use: the only platform calls, and never on the path of a simulated result.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>

#include "base/types.h"

namespace warpscope {

/// These throw InputError.
std::string read_host_file(const std::string& path);
void write_host_file(const std::string& path, std::span<const std::byte> data);
/// Along with its parents. It may be there already.
void make_host_folder(const std::string& path);

/// These follow links, and are false for a path that leads nowhere.
bool is_same_file(const std::string& a, const std::string& b);
/// Whether `path` is `place`, or lies somewhere under it.
bool is_within(const std::string& path, const std::string& place);

bool errors_go_to_terminal();

/// The most memory that this process has held.
Bytes peak_host_bytes();

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
};

}  // namespace warpscope
