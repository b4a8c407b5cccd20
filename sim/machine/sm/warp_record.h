// All that the pipeline keeps for one warp, together in two of the host's cache lines.
#pragma once

#include "sm/issue_info.h"
#include "sm/scoreboard.h"
#include "sm/stall_ledger.h"

namespace warpscope {

/// A buffer always holds consecutive instructions, since nothing is fetched past a branch.
struct InstructionBuffer {
    Pc pc = 0;  ///< Of the first entry, or of the next to fetch if there is none.
    std::uint16_t count = 0;
    bool stopped = true;  ///< A branch has been fetched, and is not resolved yet.
};

struct alignas(64) WarpRecord {
    // Constant, and kept alive by the command log.
    const DecodedKernel* kernel = nullptr;
    const IssueInfo* decoded = nullptr;

    InstructionBuffer buffer;
    std::uint8_t place = 0;  ///< Of its launch, among the resident ones.
    LaunchTag tag = 0;
    std::uint16_t scheduler = 0;  ///< Fixed for the slot.
    std::uint16_t unit = 0;       ///< The number of the one that its next instruction takes.
    Scoreboard scoreboard;
    std::uint32_t launch = 0;  ///< Its index, in the order in which launches began.
    LaneMask issued_lanes = 0;

    StallLedger ledger;
    Cycle busy_mark =
        0;  ///< Its unit's busy total when it became ready, if ReadyWarps has read it.

    const CodeMarks& marks(Pc pc) const { return kernel->marks[pc]; }

    void link(const DecodedKernel& code) {
        kernel = &code;
        decoded = code.instructions.data();
    }
    /// An archive holds no addresses, so it must be linked again.
    void archive(auto& keep) {
        keep(buffer, place, tag, unit, scoreboard, launch, issued_lanes, ledger, busy_mark);
    }
};

}  // namespace warpscope
