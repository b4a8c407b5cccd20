// All that the pipeline keeps for one warp, together in two of the host's cache lines.
#pragma once

#include "sm/issue_info.h"
#include "sm/scoreboard.h"
#include "sm/stall_ledger.h"

namespace warpscope {

/// A buffer always holds consecutive instructions, since nothing is fetched past a branch.
struct InstructionBuffer {
    Pc pc = 0;   ///< Of the first entry.
    Pc end = 0;  ///< Of the next to fetch.

    bool empty() const { return pc == end; }
};

struct alignas(64) WarpRecord {
    const IssueInfo* decoded = nullptr;  ///< Constant, and kept alive by the command log.
    InstructionBuffer buffer;
    std::uint8_t place = 0;  ///< Of its launch, among the resident ones.
    LaunchTag tag = 0;
    std::uint16_t scheduler = 0;  ///< Fixed for the slot.
    std::uint32_t unit = 0;       ///< The number of the one that its next instruction takes.
    StallLedger ledger;
    Scoreboard scoreboard;

    /// Its unit's busy total when it became ready, if ReadyWarps has read it.
    Cycle busy_mark = 0;
    const DecodedKernel* kernel = nullptr;
    Pc reconvergence = kNoPc;  ///< As on top of its stack.
    LaneMask issued_lanes = 0;
    std::uint32_t launch = 0;          ///< Its index, in the order in which launches began.
    std::uint32_t earlier_launch = 0;  ///< That of the slot's last warp.

    const CodeMarks& marks(Pc pc) const { return kernel->marks[pc]; }

    void link(const DecodedKernel& code) {
        kernel = &code;
        decoded = code.instructions.data();
    }
    /// An archive holds no addresses, so it must be linked again.
    void archive(auto& keep) {
        keep(buffer, place, tag, unit, scoreboard, launch, earlier_launch, reconvergence,
             issued_lanes, ledger, busy_mark);
    }
};

}  // namespace warpscope
