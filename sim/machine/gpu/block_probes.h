// Chooses a few blocks from all over a grid, to be run functionally one by one, and keeps what they
// counted.
#pragma once

#include "functional/launch_image.h"
#include "gpu/grid_profile.h"

namespace warpscope {

/// Instructions of a warp. Shorter blocks are timed whole.
inline constexpr Count kLongWarp = 1024;

/// They are spread evenly however few have run, and the first is the one in the middle. A cluster
/// is tried whole, and counts as one.
class BlockProbes {
public:
    BlockProbes() = default;
    /// After the `spread` ones come up to `at_edges` more, which find where the work changes.
    BlockProbes(const LaunchImage& image, std::uint64_t spread, std::uint64_t at_edges = 0);

    /// None once all have run.
    std::optional<BlockRange> next() const;
    /// Of the one that `next` gives.
    void add(const Counters& counters);

    std::uint64_t count() const { return profile_.tried().size(); }
    const GridProfile& profile() const { return profile_; }

    // Of the spread ones.
    const Counters& sum() const { return sum_; }
    bool are_long() const;
    /// Whether none is much longer than the others.
    bool are_alike() const;
    /// Warp instructions, in the mean.
    Count block_length() const { return sum_.total().warp_instructions / sum_.finished_blocks; }

    void archive(auto& keep) {
        keep(cluster_blocks_, clusters_, stride_, cluster_, spread_, most_, sum_, longest_,
             profile_);
    }

private:
    std::uint64_t cluster_blocks_ = 1;
    std::uint64_t clusters_ = 0;
    std::uint64_t stride_ = 0;
    std::uint64_t cluster_ = 0;  ///< The next of the spread ones.
    std::uint64_t spread_ = 0;
    std::uint64_t most_ = 0;
    Counters sum_;
    Count longest_ = 0;
    GridProfile profile_;
};

}  // namespace warpscope
