// The write-back stage, for memory instructions. Any other's time is in the scoreboard from issue.
#pragma once

#include "sm/datapath.h"
#include "sm/issue_stage.h"

namespace warpscope {

/// Gives the scoreboard the time of each access that has been answered in full, and tells the issue
/// stage, where its warp may be waiting.
inline void write_back(Datapath& datapath, IssueStage& issue, SmContext& context) {
    WarpSlots& warps = datapath.warps;
    datapath.execute.load_store().take_completed([&](const MemoryAccess& access) {
        const unsigned slot = access.slot;
        datapath.warps[slot].scoreboard.reserve(warps.decoded(slot, access.pc),
                                                {access.ready, access.reason});
        if (access.copy != MemoryAccess::kNoCopy) {
            const unsigned due = datapath.execute.copies(slot).answer(access.copy, access.ready);
            warps.core(slot).complete_arrivals(slot, due);
            if (due != 0) {
                datapath.background.look_at_mail(context.now);
            }
            issue.note_copy(slot, datapath, context.now);
        }
        --warps.status(slot).pending_accesses;
        issue.note_write_back(slot, datapath, context);
    });
}

}  // namespace warpscope
