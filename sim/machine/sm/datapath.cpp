#include "sm/datapath.h"

namespace warpscope {

WarpMask Datapath::start_block(const SmLaunch& launch, std::uint64_t index, Cycle now,
                               Counters& counters) {
    execute.units().set_in_use(execute.units().in_use() | launch.decoded->units);
    const WarpMask slots = warps.start_block(launch, index, now, counters);
    for (const unsigned slot : SetBits(slots)) {
        redirect(slot, warps.stack(slot));
        history.start_warp(slot, now);
    }
    return slots;
}

Bytes Datapath::footprint() const {
    return warps.footprint() + fetch.footprint() + execute.load_store().footprint() +
           background.footprint();
}

void Datapath::archive(Archive& keep, std::span<const SmLaunch> running) {
    warps.archive(keep, running);
    keep(fetch, ready, execute, history, background);
}

}  // namespace warpscope
