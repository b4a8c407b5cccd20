// A run's totals as time goes by, for the plots, and the spans that sampling did not time.
#pragma once

#include <map>
#include <vector>

#include "gpu/gpu.h"
#include "reports/history.h"

namespace warpscope {

/// Whether the clock is moving on by the time of blocks that sampling has left out.
bool is_in_untimed_span(const Gpu& gpu);

/// A sampled launch's counts start afresh with each timed part, and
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

}  // namespace warpscope
