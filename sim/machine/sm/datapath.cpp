#include "sm/datapath.h"

namespace warpscope {

WarpMask Datapath::start_block(const SmLaunch& launch, std::uint64_t index, Cycle now,
                               Counters& counters) {
    execute.units().set_in_use(execute.units().in_use() | launch.decoded->units);
    const WarpMask slots = warps.start_block(launch, index, now, counters);
    for (const unsigned slot : SetBits(slots)) {
        fetch.start_warp(slot, *launch.decoded, launch.tag);
        scoreboard.start_warp(slot, launch.decoded->scoreboard_entries);
        history.start_warp(slot, now);
    }
    return slots;
}

Bytes Datapath::footprint() const {
    return warps.blocks().footprint() + fetch.footprint() + scoreboard.footprint() +
           execute.load_store().footprint() + background.footprint();
}

void Datapath::archive(Archive& keep, std::span<const SmLaunch> running) {
    warps.archive(keep, running);
    keep(fetch, scoreboard, execute, history, background);
    for (unsigned slot = 0; slot < kMaxWarpsPerSm; ++slot) {
        const SmLaunch& launch = running[warps[slot].tag];
        if (launch.image && launch.index == warps[slot].launch) {
            warps.relink(slot, *launch.decoded);
            fetch.relink(slot, *launch.decoded);
        }
    }
}

}  // namespace warpscope
