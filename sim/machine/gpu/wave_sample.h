// Chooses the blocks of a large launch that are timed, as the launch goes.
#pragma once

#include "gpu/run_types.h"

namespace warpscope {

/// Whether a launch that has counted this much in a `share` of its work has yet to fill the L2, and
/// will by half way. Its hits or its write-backs are then still to change.
bool is_l2_warming(const Counters& so_far, double share, Bytes l2_bytes);

/// A wave is as many blocks as the GPU holds. The first waves warm the caches. Then come single
/// waves from all over the grid, in which the steady rate is measured, and then the last.
class WaveSample {
public:
    /// Skips nothing.
    WaveSample() = default;
    /// Fewer waves are enough if the blocks are known to be `alike`.
    WaveSample(std::uint64_t blocks, std::uint64_t wave, Bytes l2_bytes, bool alike);

    /// Skips the first blocks, and leaves all the others to stand for them.
    static WaveSample without_first(std::uint64_t blocks);

    bool may_skip() const { return stop_ != kNoStop; }
    bool stops_at(std::uint64_t block) const { return block == stop_; }
    /// The block at which it stops is about to start. Returns the one to start in its place.
    std::uint64_t go_on(Cycle now, const Counters& so_far);

    const std::vector<BlockRange>& skipped() const { return skipped_; }
    std::uint64_t skipped_blocks() const { return skipped_blocks_; }
    /// Whole once the last wave has begun.
    const Stretch& steady() const { return steady_; }

    void archive(auto& keep) {
        keep(blocks_, wave_, l2_bytes_, alike_, stop_, first_, spread_, picks_, picked_, skipped_,
             skipped_blocks_, steady_);
    }

private:
    static constexpr std::uint64_t kNoStop = ~std::uint64_t{0};

    std::uint64_t waves_between(std::uint64_t block) const;

    std::uint64_t blocks_ = 0;
    std::uint64_t wave_ = 0;
    Bytes l2_bytes_ = 0;
    bool alike_ = false;
    std::uint64_t stop_ = kNoStop;
    std::uint64_t first_ = 0;   ///< The first block after the warming.
    std::uint64_t spread_ = 0;  ///< The waves from there up to the last.
    std::uint64_t picks_ = 0;
    std::uint64_t picked_ = 0;
    std::vector<BlockRange> skipped_;
    std::uint64_t skipped_blocks_ = 0;
    Stretch steady_;  ///< While it lasts, the clock and the counters at its start.
};

}  // namespace warpscope
