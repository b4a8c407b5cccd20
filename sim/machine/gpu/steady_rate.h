// Tells when a launch of long blocks has been timed for long enough, which may be before any block
// has ended.
#pragma once

#include "gpu/run_types.h"

namespace warpscope {

/// Instructions of a warp. Shorter blocks are timed whole.
inline constexpr Count kLongWarp = 1024;
/// With fewer, the end of a launch is too much of it to be told from its beginning.
inline constexpr std::uint64_t kLeastWavesToCut = 4;

/// A few blocks from all over the grid, each run functionally on its own.
class BlockProbes {
public:
    BlockProbes() = default;
    explicit BlockProbes(std::uint64_t blocks) : blocks_(blocks) {}

    /// None once all have run.
    std::optional<BlockRange> next() const;
    void add(const Counters& block);

    bool are_long() const;
    /// Whether none is much longer than the others.
    bool are_alike() const;
    /// Warp instructions, in the mean.
    Count block_length() const { return sum_.total().warp_instructions / sum_.finished_blocks; }
    const Counters& sum() const { return sum_; }

    void archive(auto& keep) { keep(blocks_, sum_, longest_); }

private:
    std::uint64_t blocks_ = 0;
    Counters sum_;
    Count longest_ = 0;
};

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
