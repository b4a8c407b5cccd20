// Carries a launch that is under way on to its end. A trial of its blocks says how much work it
// has, and its timed part so far says how fast that goes.
#pragma once

#include <deque>
#include <optional>

#include "analysis/block_trial.h"
#include "gpu/gpu.h"
#include "reports/forecast.h"

namespace warpscope {

class Projection {
public:
    struct Outcome {
        Forecast::Launch forecast;
        LaunchResult launch;  ///< As it would end.
    };

    /// The launch is under way.
    Projection(const Gpu& gpu, std::uint32_t index, const LaunchCommand& command);

    std::uint32_t index() const { return index_; }
    const BlockTrial& trial() const { return trial_; }
    /// Call as the launch goes on, so that its recent rate can be told from its first.
    void observe(const Gpu& gpu);
    /// Also goes on with the trial for a moment. Nothing if it is too early to tell, if the
    /// launch has already done far more work than the trial allows for, or if its input is lost.
    std::optional<Outcome> project(const Gpu& gpu);

private:
    void go_on_with_trial(Count timed_instructions);
    double instructions_left(const LaunchResult& so_far) const;

    std::uint32_t index_;
    bool is_late_;  ///< The trial's memory has some of the launch's own stores.
    BlockTrial trial_;
    Count paced_by_ = 0;  ///< The launch's warp instructions when the trial last went on.
    /// From its first block to a few cycles since. The first is the latest in the first half.
    std::deque<Stretch> marks_ = {Stretch()};
};

}  // namespace warpscope
