// What a core's warps have done since its last commit, for the race detector to read then.
#pragma once

#include <vector>

#include "functional/registers.h"

namespace warpscope {

struct CoreEvent {
    enum class Kind : std::uint8_t {
        Start,    ///< Of a block. `number` is its index in the grid.
        Global,   ///< An access. `number` is the high half of its addresses.
        Shared,   ///< An access. `number` is 0, or one more than the index of the block reached.
        Meeting,  ///< Of `lanes`.
        Fence,
        Arrival,  ///< At the barrier `row`, without waiting there.
        Release,  ///< By the barrier `row`. `number` has a bit for each warp of the block let go.
        Signal,   ///< To the mbarrier at offset `row` of the block `number`.
        Listen,   ///< Likewise, and the warp learns what was signalled there.
    };

    /// Stands for the unit that makes bulk copies. It knows only what it has last listened to, and
    /// warps learn of its work only from its signals.
    static constexpr std::uint8_t kCopyUnit = 32;

    /// This and the next stand for the phases of a cluster's barrier, at its first block.
    static constexpr std::uint32_t kClusterBarrier = 1U << kRankShift;

    Kind kind = Kind::Start;
    std::uint8_t warp = 0;  ///< In its block.
    std::uint8_t bytes = 0;
    bool needs_writer = false;  ///< Its buffer starts with no value.
    std::uint32_t block_slot = 0;
    Pc pc = 0;
    LaneMask lanes = 0;
    /// That of an access's offsets. What a store writes follows it, lane after lane.
    std::uint32_t row = 0;
    std::uint64_t number = 0;
};

struct CoreEvents {
    std::vector<CoreEvent> events;
    std::vector<Row> rows;

    void archive(auto& keep) { keep(events, rows); }
};

}  // namespace warpscope
