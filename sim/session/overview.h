// Samples of a run, taken as it first goes by, so that the whole of it can be shown with no replay.
#pragma once

#include <map>

#include "gpu/gpu.h"
#include "reports/history.h"
#include "reports/timeline.h"

namespace warpscope {

/// Whether the clock is moving on by the time of blocks that sampling has left out.
bool is_in_untimed_span(const Gpu& gpu);

/// A run's totals as time goes by. A sampled launch's counts start afresh with each timed part, and
/// then get its whole estimate at once. So from the first such break they are spread evenly to its
/// end, once that is known.
class TotalsOverTime {
public:
    /// Call more often than `add`, to learn where an untimed span begins.
    void watch(const Gpu& gpu);
    void add(const Gpu& gpu);
    void thin();

    /// From cycle 0 to the present of `gpu`, or to the break in a launch that has yet to end.
    std::vector<Totals> series(const Gpu& gpu) const;
    /// Each may begin a little late: by the time between two calls of `watch`.
    std::vector<UntimedSpan> untimed(const Gpu& gpu) const;
    /// Whether the launch's counts at `cycle` may be those of a later part alone.
    bool may_be_past_break(const LaunchOutline& launch, Cycle cycle) const;

private:
    void settle(const LaunchResult& launch);
    void note_untimed(const LaunchOutline& launch, std::size_t index, Cycle end);
    bool is_broken() const { return series_.back().cycle > sound_.cycle; }

    std::vector<Totals> series_ = {Totals()};
    Totals sound_;    ///< The latest that came before any break.
    Totals settled_;  ///< Of the first launches, as far as all have finished.
    std::size_t settled_launches_ = 0;
    std::map<std::size_t, Cycle> untimed_since_;  ///< By launch, until it is settled.
    std::vector<UntimedSpan> untimed_;
};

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
