#include "sm/ready_warps.h"

namespace warpscope {

void ReadyWarps::change_holds(WarpMask held, const ExecutionUnits& units, WarpSlots& warps,
                              SmContext& context) {
    const Cycle now = context.now;
    for (const unsigned slot : SetBits(held ^ held_)) {
        WarpRecord& warp = warps[slot];
        Counters& counters = warps.counters(slot, context);
        if ((held & bit(slot)) != 0) {
            charge_busy_unit(slot, warp, units[warp.unit], now, counters);
            warp.ledger.settle(now, counters);
            warp.ledger.enter(Stall::Held, warp.ledger.pc(), now, counters);
        } else {
            warp.ledger.enter(Stall::NotSelected, warp.ledger.pc(), now, counters);
            warp.ledger.end_stall_at(now);
            marked_ &= ~bit(slot);
        }
    }
    held_ = held;
}

void ReadyWarps::charge_open(unsigned slot, const WarpRecord& warp, const ExecutionUnits& units,
                             Cycle now, Counters& counters) const {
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
