// Samples of a run, taken as it first goes by, so that the whole of it can be shown with no replay.
#pragma once

#include "gpu/gpu.h"
#include "reports/history.h"
#include "reports/timeline.h"
#include "session/totals_over_time.h"

namespace warpscope {

/// When it is full, it drops every other sample and takes them half as often.
class Overview {
public:
    Cycle interval() const { return interval_; }
    Cycle next_sample() const { return interval_ * (states_.size() + 1); }
    /// `gpu` must be at `next_sample`.
    void sample(const Gpu& gpu);

    /// One SM's slots in the sampled cycle nearest to `cycle`. Empty if they were all vacant.
    std::span<const Stall> states(unsigned sm, unsigned slots, Cycle cycle) const;
    /// In that same cycle.
    InFlight in_flight(unsigned sm, Cycle cycle) const;
    const TotalsOverTime& totals() const { return totals_; }

private:
    /// There must be a sample.
    std::size_t nearest(Cycle cycle) const;

    Cycle interval_ = 2;
    std::vector<std::vector<Stall>> states_;        ///< Each by SM, then slot.
    std::vector<std::vector<InFlight>> in_flight_;  ///< Each by SM.
    TotalsOverTime totals_;
};

}  // namespace warpscope
