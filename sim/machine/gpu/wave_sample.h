// Chooses the blocks of a large launch that are timed, as the launch goes.
#pragma once

#include "gpu/block_probes.h"

namespace warpscope {

/// A functional run has no true clock to give it.
bool reads_clock(const LaunchImage& image);
/// A block that polls may be waiting for one that would be skipped, as may one of a cluster.
bool may_skip_blocks(const LaunchImage& image);

/// Whether a launch that has counted this much in a `share` of its work has yet to fill the L2, and
/// will by half way. Its hits or its write-backs are then still to change.
bool is_l2_warming(const Counters& so_far, double share, Bytes l2_bytes);

/// A wave is as many blocks as the GPU holds. The first waves warm the caches. Then come single
/// waves from all over the grid, in which the steady rate is measured, and then the last.
class WaveSample {
public:
    /// Skips nothing.
    WaveSample() = default;
    /// Fewer waves are enough if the probes are alike. There may be none.
    WaveSample(std::uint64_t blocks, std::uint64_t wave, Bytes l2_bytes,
               const BlockProbes& probes = {});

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
        keep(blocks_, wave_, l2_bytes_, alike_, profile_, stop_, picks_, picked_, skipped_,
             skipped_blocks_, steady_);
    }

private:
    static constexpr std::uint64_t kNoStop = ~std::uint64_t{0};

    std::uint64_t waves_between(std::uint64_t block) const;
    EvenPicks picks_from(std::uint64_t block) const;

    std::uint64_t blocks_ = 0;
    std::uint64_t wave_ = 0;
    Bytes l2_bytes_ = 0;
    bool alike_ = false;
    GridProfile profile_;
    std::uint64_t stop_ = kNoStop;
    EvenPicks picks_;  ///< Of the waves after the warming, up to the last.
    std::uint64_t picked_ = 0;
    std::vector<BlockRange> skipped_;
    std::uint64_t skipped_blocks_ = 0;
    Stretch steady_;  ///< While it lasts, the clock and the counters at its start.
};

}  // namespace warpscope
