// Tells when a launch of long blocks has been timed for long enough, which may be before any block
// has ended.
#pragma once

#include "gpu/block_probes.h"

namespace warpscope {

/// With fewer, the end of a launch is too much of it to be told from its beginning.
inline constexpr std::uint64_t kLeastWavesToCut = 4;

/// It marks equal steps of work. Leaving out the first third of them, the rate is steady when both
/// halves of the rest took the same time, and ran the same mix of instructions as whole blocks do.
class SteadyRate {
public:
    /// Is never due.
    SteadyRate() = default;
    /// For `blocks` like those of `probes`, on a GPU that holds `wave` of them.
    SteadyRate(const BlockProbes& probes, std::uint64_t blocks, std::uint64_t wave, Bytes l2_bytes);

    /// Steady or not, what is timed from `now` stands for the rest once it is this much work.
    void end_after(Count work, Cycle now);

    bool is_due(Cycle now) const { return now >= next_look_; }
    /// Returns the stretch that stands for the rest, once there is one.
    std::optional<Stretch> look(Cycle now, const Counters& so_far, const BlockProbes& probes);

    void archive(auto& keep) { keep(next_look_, start_, most_, step_, work_, l2_bytes_, marks_); }

private:
    Cycle next_look_ = kNever;
    Cycle start_ = 0;
    Count most_ = 0;  ///< Warp instructions, as are the next two. 0 for no limit.
    Count step_ = 0;  ///< 0 if no steady rate is looked for.
    Count work_ = 0;
    Bytes l2_bytes_ = 0;
    std::vector<Stretch> marks_;  ///< The clock and the counters at the end of each step.
};

}  // namespace warpscope
