// The parts of the issue stage that only some GPUs and schedulers use, kept out of the SM's loop.
#include "sm/issue_stage.h"

namespace warpscope {

void IssueStage::wake_compacted(unsigned slot, Datapath& datapath, SmContext& context) {
    for (const unsigned ended :
         SetBits(compaction_.wake(slot, datapath, wake_up_, control_, context))) {
        retire(ended, datapath.warps, context);
    }
}

unsigned IssueStage::pick_for_whole_sm(unsigned scheduler, WarpMask eligible, Datapath& datapath,
                                       SmContext& context) {
    const SchedulerView view = whole_sm_view(scheduler, datapath, context.now);
    const WarpMask held = datapath.ready.all() & schedulers_.hold(view);
    datapath.ready.hold(held, datapath.execute.units(), datapath.warps, context);
    return (eligible & ~held) == 0 ? kNoSlot : schedulers_.ask(eligible & ~held, view);
}

bool IssueStage::issue_second(unsigned slot, Pc first, Datapath& datapath, SmContext& context) {
    WarpSlots& warps = datapath.warps;
    const WarpRecord& warp = warps[slot];
    const Pc second = first + 1;
    if (warp.buffer.empty() || warps.stack(slot).pc() != second ||
        (compacts_ && CompactionUnit::holds(slot, warps)) ||
        (schedulers_.hold_loads_of(slot) && warp.marks(second).is_load) ||
        (has_waivers_ && waiver_of(slot, second, warps) != Waiver::Never)) {
        return false;
    }
    const ExecutionUnits& units = datapath.execute.units();
    const unsigned unit = units.number_of(warp.scheduler, warp.decoded[second].unit);
    if (unit == warp.unit || !units[unit].is_free(context.now) ||
        warp.scoreboard.wait_for(warp.decoded[second]).until > context.now) {
        return false;
    }
    ++context.counters->dual_issues;
    datapath.history.note_dual_issue(slot, context.now);
    context.copies_in_flight = datapath.execute.has_copies_in_flight(slot);
    warps.core(slot).step(slot, context);
    dispatch(slot, unit, datapath, context);
    return true;
}

}  // namespace warpscope
