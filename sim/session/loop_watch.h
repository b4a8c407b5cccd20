// Finds the line that a run is looping at, for whoever waits for it. It goes by the host's clock,
// and so only looks: the watchdog alone may stop a run.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>

#include "gpu/gpu.h"

namespace warpscope {

class HostProgram;

class LoopWatch {
public:
    /// For so long no warp may have finished, nor host code have reached another loop.
    static constexpr double kQuietSeconds = 4;

    struct Place {
        SourceLocation where;
        std::string message;
    };

    /// Between slices of work. `host` may be null. Returns a place once the run has gone quiet.
    std::optional<Place> look(const Gpu& gpu, const HostProgram* host, double seconds);
    /// Where it is now, however short a time it has been there, for a run that is being stopped.
    /// A kernel that is known to be on course is not said to loop, even if the run has gone quiet.
    std::optional<Place> locate(const Gpu& gpu, const HostProgram* host, bool is_on_course = false);

private:
    std::vector<LaunchResult> running_launches(const Gpu& gpu);
    void find_kernel_loop(const std::vector<LaunchResult>& launches);

    double next_look_ = 0;
    double next_search_ = 0;
    double quiet_since_ = 0;
    std::size_t first_running_ = 0;
    std::array<Count, 3> progress_ = {};
    std::set<std::pair<std::string, std::uint32_t>> host_lines_;
    /// By launch and PC, at the last search.
    std::map<std::pair<std::uint32_t, Pc>, Count> branches_;
    std::optional<Place> kernel_loop_;  ///< Its message only names the kernel.
    std::optional<Place> stuck_at_;
};

}  // namespace warpscope
