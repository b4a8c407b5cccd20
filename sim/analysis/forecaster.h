// Follows a timed run, and gives first estimates of its time and its findings. It only reads the
// run, and so changes no result.
#pragma once

#include <memory>
#include <set>

#include "analysis/projection.h"
#include "session/experiment.h"

namespace warpscope {

class Forecaster {
public:
    /// Call after each slice of the run. It costs next to nothing.
    void observe(const Gpu& gpu);
    /// Empty if nothing can be told yet, and for a functional or an ideal run.
    Forecast forecast(const Gpu& gpu, const Experiment* experiment);

private:
    /// Null for a launch that a kernel made.
    const QueuedLaunch* command_of(const LaunchOutline& launch, const Gpu& gpu);

    std::uint32_t next_launch_ = 0;           ///< The first that has not been looked at.
    std::size_t next_command_ = 0;            ///< Where `command_of` last found one.
    std::unique_ptr<Projection> projection_;  ///< Of the earliest launch that is under way.
    /// Their work depends on what they overwrite, so one launch says nothing of the next.
    std::set<const Kernel*> changing_;
};

}  // namespace warpscope
