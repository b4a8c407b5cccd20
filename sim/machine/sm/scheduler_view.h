// What a warp scheduler sees: only what hardware could track.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "sm/code_marks.h"
#include "support/bits.h"
#include "support/random.h"
#include "support/types.h"

namespace warpscope {

struct WarpStatus {
    Cycle ready_since = 0;        ///< When a ready warp's instruction cleared the scoreboard.
    std::uint64_t age = 0;        ///< Its place in the order of arrival on the SM: lower is older.
    std::uint64_t block_age = 0;  ///< The age of its block's first warp.
    LaneMask active = 0;          ///< The lanes of its next instruction.
    std::uint32_t pending_accesses = 0;  ///< Memory instructions in flight.
    std::uint32_t issued = 0;            ///< Times that it has been picked.
    std::uint32_t lines = 0;             ///< Cache lines in its last global or local access.
};

/// Kept only for a scheduler of the whole SM.
struct SmStatus {
    std::vector<unsigned> by_age = {};  ///< The resident warps' slots, the oldest first.
    WarpMask running = 0;               ///< Resident, not at a barrier, and not exited.
    WarpMask awaiting_memory = 0;       ///< Their next instruction needs a load that is not back.
    WarpMask at_memory = 0;             ///< Ready with an instruction for the load/store unit.
    WarpMask at_load = 0;    ///< Those of them whose instruction is a load through the L1.
    WarpMask unsent = 0;     ///< With re-execution: their loads have not all left the SM.
    WarpMask replaying = 0;  ///< With re-execution: they have a request in its queue.
    unsigned queued_instructions = 0;  ///< In the load/store unit.
    unsigned free_mshrs = 0;
    unsigned free_miss_queue = 0;  ///< Places in the queue to the interconnect.
    Count blocks_waiting =
        0;  ///< On the whole chip, for a place on an SM. As of the epoch's start.
};

inline const SmStatus kNoSmStatus = {};

/// By slot: the warps that are older than the one in it.
using AgeMatrix = std::array<WarpMask, kMaxWarpsPerSm>;

struct SchedulerView {
    const std::array<WarpStatus, kMaxWarpsPerSm>& warps;  ///< By slot.
    Cycle now;
    unsigned scheduler = 0;  ///< Which of the SM's is picking.
    const SmStatus& sm = kNoSmStatus;
    const AgeMatrix* older = nullptr;  ///< A quicker way to the ages, which a test may leave out.

    /// The warp of `mask` for which `key(status)` is least.
    template <class Key>
    unsigned least(WarpMask mask, Key key) const {
        unsigned best = lowest_bit(mask);
        for (const unsigned slot : SetBits(mask & (mask - 1))) {
            best = key(warps[slot]) < key(warps[best]) ? slot : best;
        }
        return best;
    }

    /// Ties go to the oldest.
    unsigned first_ready(WarpMask mask) const {
        return least(mask,
                     [](const WarpStatus& warp) { return std::pair(warp.ready_since, warp.age); });
    }

    /// Each is as likely as the others.
    static unsigned any_of(WarpMask mask, Random& random) {
        for (unsigned skip = random.below(static_cast<unsigned>(std::popcount(mask))); skip > 0;
             --skip) {
            mask &= mask - 1;
        }
        return lowest_bit(mask);
    }

    unsigned oldest(WarpMask mask) const {
        if (older == nullptr) {
            return least(mask, [](const WarpStatus& warp) { return warp.age; });
        }
        unsigned best = lowest_bit(mask);
        while ((mask &= (*older)[best]) != 0) {
            best = lowest_bit(mask);
        }
        return best;
    }
};

/// The warps that may not issue a load through the L1, and those that may not issue at all.
struct Holds {
    WarpMask loads = 0;
    WarpMask all = 0;
};

/// What the SMs' schedulers have told each other.
struct Conference {
    Count number = 0;                        ///< From 0, since a launch found the chip empty.
    unsigned sm = 0;                         ///< The one that is hearing it.
    std::span<const std::uint32_t> reports;  ///< By SM.
};

struct IssueEvent {
    unsigned slot = 0;
    CodeMarks code = {};
    unsigned lanes = 0;  ///< Active.
    unsigned lines = 0;  ///< That it accesses in global or local memory.
};

/// What one line's request met in the L1, or a line's eviction.
struct CacheEvent {
    enum class Kind : std::uint8_t {
        Hit,
        Miss,
        Merge,  ///< It joined a miss.
        Jam,    ///< That miss can take no more, so it holds up the queue until the line comes.
        Eviction,
    };

    Kind kind = Kind::Hit;
    Line line = 0;
    unsigned owner = 0;  ///< The slot whose miss brought the line in, or is bringing it.
    unsigned slot = 0;   ///< That of the load.
    CodeMarks code = {};
};

}  // namespace warpscope
