// One launch, or a whole run, made again with something changed.
#pragma once

#include <optional>

#include "gpu/gpu.h"

namespace warpscope {

class Rerun {
public:
    /// Of a launch that `real` has a snapshot of. `real` must outlive this.
    Rerun(const Gpu& real, std::shared_ptr<const LaunchSnapshot> start, GpuConfig config,
          WhatIf what_if);
    /// Of the whole run.
    Rerun(const Gpu& real, WhatIf what_if);

    /// About how long it takes to simulate, in any measure.
    double cost() const;
    /// Runs for about that long. Reruns share nothing that changes, so each may have a thread.
    void advance(double seconds, unsigned threads);
    bool has_ended() const { return has_ended_; }
    /// Nothing if it faulted, ran on, or did not do the same work.
    std::optional<Cycle> cycles() const { return cycles_; }

private:
    bool is_running_on(const Gpu& gpu) const;
    bool did_same_work(const Gpu& gpu) const;

    const Gpu* real_;
    std::shared_ptr<const LaunchSnapshot> start_;
    GpuConfig config_;
    WhatIf what_if_;
    std::optional<Gpu> gpu_;
    bool has_ended_ = false;
    std::optional<Cycle> cycles_;
};

/// In the measure of `Rerun::cost`.
double simulation_cost(const Gpu& gpu);

}  // namespace warpscope
