#include "sm/compaction_unit.h"

#include "functional/compactor.h"

namespace warpscope {
namespace {

/// When the last result for these warps is written back. A later fence could not tell in which
/// warps its threads have made their stores, so in a kernel with one those count too.
Cycle drained_at(WarpMask slots, const Datapath& datapath) {
    Cycle latest = 0;
    for (const unsigned slot : SetBits(slots)) {
        if (datapath.warps.core(slot).image().compaction->has_fence &&
            datapath.warps.statuses()[slot].pending_accesses != 0) {
            return Scoreboard::kUnknown;
        }
        for (std::size_t entry = 0; entry < datapath.warps[slot].scoreboard.entries(); ++entry) {
            latest = std::max(latest, datapath.warps[slot].scoreboard.written_at(entry));
        }
    }
    return latest;
}

}  // namespace

bool CompactionUnit::note_step(unsigned slot, Pc pc, Datapath& datapath, WakeUpLogic& wake_up,
                               SmContext& context) {
    WarpSlots& warps = datapath.warps;
    Core& core = warps.core(slot);
    if (core.block_of(slot).awaiting_compactor == 0) {
        return false;
    }
    if (!holds(slot, warps)) {
        // It may have exited or come to a barrier, so that the others need not wait for it.
        look_again(Compactor(core, slot).due(), wake_up, context.now + 1);
        return false;
    }
    const IssueInfo& instruction = warps.decoded(slot, pc);
    datapath.note_divergence(slot, context);
    datapath.fetch.stop(slot, warps);
    warps.enter(slot, instruction.stops_fetch ? Stall::Branch : Stall::Compaction, pc,
                context.now + 1, context);
    wake_up.wake_at(slot, context.now + (instruction.stops_fetch ? instruction.latency : 1));
    return true;
}

WarpMask CompactionUnit::wake(unsigned slot, Datapath& datapath, WakeUpLogic& wake_up,
                              const ControlUnit& control, SmContext& context) {
    WarpSlots& warps = datapath.warps;
    const Cycle now = context.now;
    const auto enter = [&](unsigned each, Stall stall) {
        warps.enter(each, stall, warps[each].ledger.pc(), now, context);
    };
    enter(slot, Stall::Compaction);
    asleep_ |= bit(slot);

    Compactor compactor(warps.core(slot), slot);
    const WarpMask due = compactor.due();
    if (due == 0 || (due & ~asleep_) != 0) {
        return 0;
    }
    context.counters = &warps.counters(slot, context);
    if (const Cycle drained = drained_at(compactor.resolve(*context.counters), datapath);
        drained > now) {
        look_again(drained != Scoreboard::kUnknown ? due : 0, wake_up, drained);
        return 0;
    }
    context.released = 0;
    const auto [started, ended] = compactor.regroup(context);
    asleep_ &= ~started & ~ended;
    // It forms one warp a cycle.
    for (Cycle formed = now; const unsigned each : SetBits(started)) {
        wake_up.wake_at(each, ++formed);
        if (warps.core(each).is_compacted(each)) {
            datapath.history.note_compaction(each, now);
        }
    }
    control.release(context.released, now + 1, wake_up);
    look_again(compactor.due(), wake_up, now + 1);

    WarpMask retiring = 0;
    for (const unsigned each : SetBits(ended)) {
        enter(each, Stall::Drain);
        warps.note_exit(each, now);
        retiring |= warps.status(each).pending_accesses == 0 ? bit(each) : 0;
    }
    return retiring;
}

}  // namespace warpscope
