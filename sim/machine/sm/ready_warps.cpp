#include "sm/ready_warps.h"

namespace warpscope {

void ReadyWarps::change_holds(WarpMask held, const ExecutionUnits& units, WarpSlots& warps,
                              SmContext& context) {
    const Cycle now = context.now;
    for (const unsigned slot : SetBits(held ^ held_)) {
        WarpRecord& warp = warps[slot];
        InstructionCounters* const by_pc = context.links[warp.tag].by_pc;
        const Pc pc = warp.ledger.pc();
        if ((held & bit(slot)) != 0) {
            end_wait(slot, warp, units[warp.unit], now, by_pc[pc]);
            warp.ledger.close_ready(now, by_pc[pc]);
            warp.ledger.set(Stall::Held, pc);
        } else {
            warp.ledger.close(now, by_pc);
            warp.ledger.set(Stall::NotSelected, pc, now);
            marked_ &= ~bit(slot);
        }
    }
    held_ = held;
}

void ReadyWarps::charge_open(unsigned slot, const WarpRecord& warp, const ExecutionUnits& units,
                             Cycle now, Counters& totals) const {
    InstructionCounters& counters = totals.instructions[warp.ledger.pc()];
    if ((ready_ & ~held_ & bit(slot)) == 0) {
        return warp.ledger.charge_stalled(now, counters);
    }
    // After another SM's fault, this one may be past `now`.
    warp.ledger.charge_ready(std::max(now, warp.ledger.ready_at()), counters);
    if (warp.ledger.ready_at() < now) {
        charge_busy_unit(slot, warp, units[warp.unit], now, counters);
    }
}

}  // namespace warpscope
