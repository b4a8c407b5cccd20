// A run's command log as a file, with its PTX and sources. docs/exec.md gives the format. Every
// later release must open every earlier one.
#pragma once

#include <set>

#include "session/experiment.h"
#include "support/digest.h"
#include "support/os/host.h"

namespace warpscope {

inline constexpr std::string_view kCaptureMagic = "Warpscope capture\n";
inline constexpr int kCaptureFormat = 2;

/// Each call throws InputError if the file cannot be written.
class CaptureWriter {
public:
    explicit CaptureWriter(const std::string& path);
    static void check_name(const std::string& path);

    /// Before any launch from it. The sources that its PTX names, and the arrays that its
    /// accesses lie in, are taken from `experiment`.
    void add_module(const Module& module, std::string_view ptx, const Experiment& experiment);
    /// Those that it has not seen yet.
    void add_commands(const CommandLog& log);
    void finish();

private:
    void write(std::string_view bytes);
    void add_record(const std::string& header, std::string_view data = {});

    ReplacingFile file_;
    Digest digest_;
    std::vector<const Program*> programs_;
    std::set<std::string> sources_;
    std::size_t commands_ = 0;
};

/// Adds the capture's commands to an empty log, and returns its sources and PTX by their paths.
/// Throws InputError.
std::map<std::string, std::string> read_capture(std::string bytes, const std::string& path,
                                                CommandLog& log);

}  // namespace warpscope
