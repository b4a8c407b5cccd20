#include "session/loop_watch.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/interpreted/host_program.h"
#include "support/suggest.h"

namespace warpscope {

std::vector<LaunchResult> LoopWatch::running_launches(const Gpu& gpu) {
    std::vector<LaunchResult> launches;
    for (std::size_t index = first_running_; index < gpu.launch_count(); ++index) {
        if (!gpu.launch_as_begun(index).finished) {
            launches.push_back(gpu.launch(index));
        } else if (launches.empty()) {
            first_running_ = index + 1;
        }
    }
    return launches;
}

/// A loop that does not end is the outermost of those that still go round: the loops inside it go
/// round too, and those outside it stand still.
void LoopWatch::find_kernel_loop(const std::vector<LaunchResult>& launches) {
    const auto earlier = std::exchange(branches_, {});
    Pc widest = 0;
    for (const LaunchResult& launch : launches) {
        const Kernel& kernel = launch.kernel();
        for (Pc pc = 0; pc < launch.counters.instructions.size(); ++pc) {
            const Instruction& instruction = kernel.code[pc];
            if (instruction.opcode != Opcode::Branch || instruction.target > pc) {
                continue;
            }
            const Count count = launch.counters.instructions[pc].branches;
            const auto before = earlier.find({launch.number, pc});
            branches_[{launch.number, pc}] = count;
            if (count > (before == earlier.end() ? 0 : before->second) &&
                pc - instruction.target >= widest) {
                widest = pc - instruction.target;
                kernel_loop_ = {launch.program->where(kernel.sources[pc]),
                                "kernel " + quote(kernel.source_name)};
            }
        }
    }
}

std::optional<LoopWatch::Place> LoopWatch::look(const Gpu& gpu, const HostProgram* host,
                                                double seconds) {
    constexpr double kLookSeconds = 0.1;
    constexpr double kSearchSeconds = 1;
    if (seconds < next_look_) {
        return stuck_at_;
    }
    next_look_ = seconds + kLookSeconds;
    const std::vector<LaunchResult> launches = running_launches(gpu);
    std::array<Count, 3> progress = {gpu.launch_count(), launches.size(), 0};
    for (const LaunchResult& launch : launches) {
        progress[2] += launch.counters.finished_warps;
    }
    const bool on_host = host != nullptr && gpu.waits_for_host();
    const SourceLocation line = on_host ? host->where() : SourceLocation();
    if (std::exchange(progress_, progress) != progress) {
        host_lines_.clear();
        kernel_loop_.reset();
    }
    // Host code stops between slices only in a loop, so a new line means that one has ended.
    if (host_lines_.emplace(line.file, line.line).second) {
        quiet_since_ = seconds;
    }
    if (seconds >= next_search_) {
        next_search_ = seconds + kSearchSeconds;
        find_kernel_loop(launches);
    }

    const double quiet = seconds - quiet_since_;
    stuck_at_.reset();
    if (quiet >= kQuietSeconds && on_host) {
        stuck_at_ = {line, fmt::format("host code has been looping here for {:.0f} s", quiet)};
    } else if (quiet >= kQuietSeconds && kernel_loop_) {
        stuck_at_ = {kernel_loop_->where,
                     fmt::format("{} is looping here, and no warp has finished for {:.0f} s",
                                 kernel_loop_->message, quiet)};
    }
    return stuck_at_;
}

std::optional<LoopWatch::Place> LoopWatch::locate(const Gpu& gpu, const HostProgram* host,
                                                  bool is_on_course) {
    if (stuck_at_ && !is_on_course) {
        return stuck_at_;
    }
    const std::vector<LaunchResult> launches = running_launches(gpu);
    if (!launches.empty() && !gpu.waits_for_host()) {
        find_kernel_loop(launches);
        if (kernel_loop_) {
            return Place{kernel_loop_->where, kernel_loop_->message + " was running here"};
        }
    }
    if (host == nullptr) {
        return std::nullopt;
    }
    return Place{host->where(), gpu.waits_for_host() ? "host code is running here"
                                                     : "host code waits here for the GPU"};
}

}  // namespace warpscope
