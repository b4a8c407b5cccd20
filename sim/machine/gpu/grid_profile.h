// How a launch's work lies along its grid, as far as a few tried blocks show.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "gpu/run_types.h"

namespace warpscope {

/// Its warp instructions, and one more for each sector, wavefront and conflict of their accesses.
Count effort_of(const InstructionCounters& counted);

/// `picks` runs of `length` blocks, spread evenly over a range that holds at least so many.
struct EvenPicks {
    BlockRange over;
    std::uint64_t length = 1;
    std::uint64_t picks = 0;

    BlockRange operator[](std::uint64_t pick) const {
        return {over.first + length * ((2 * pick + 1) * (over.count / length) / (2 * picks)),
                length};
    }
};

/// Each block is taken to be like the nearest that was tried.
class GridProfile {
public:
    struct Tried {
        std::uint64_t block = 0;
        Count instructions = 0;
        /// The effort of its accesses, and the different sectors that it touches. Each has a little
        /// added for each instruction, so that a few accesses among much arithmetic make no
        /// difference.
        std::array<Count, 2> accesses = {};
    };

    /// The counters have the samples of one warp's accesses, if any.
    void add(std::uint64_t block, const Counters& counters);
    /// In the grid's order.
    const std::vector<Tried>& tried() const { return tried_; }

    /// Whether both have about the same accesses for each instruction.
    bool are_alike(BlockRange one, BlockRange other) const;
    /// Half way between the neighbours that leave most doubt where the work changes, if any do.
    std::optional<std::uint64_t> block_at_edge() const;
    /// Adds picks, up to `most`, until they have their range's accesses for each instruction. If no
    /// number does, it takes the one that comes nearest.
    EvenPicks balanced(EvenPicks picks, std::uint64_t most) const;

    void archive(auto& keep) { keep(tried_); }

private:
    /// Instructions, and then both measures of the accesses.
    using Work = std::array<double, 3>;

    static Work work_of(const Tried& block);
    static double imbalance(const Work& some, const Work& all);
    void add_work(BlockRange range, Work& sum) const;

    std::vector<Tried> tried_;
};

}  // namespace warpscope
