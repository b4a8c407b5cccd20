#include "sm/warp_slots.h"

#include <bit>
#include <utility>

namespace warpscope {

WarpSlots::WarpSlots(const GpuConfig& config, unsigned sm, bool check)
    : scheduler_count_(config.sm.schedulers), blocks_(config, sm, check) {
    for (unsigned slot = 0; slot < kMaxWarpsPerSm; ++slot) {
        records_[slot].scheduler = static_cast<std::uint16_t>(slot % scheduler_count_);
        by_scheduler_[records_[slot].scheduler] |= bit(slot);
    }
}

WarpMask WarpSlots::start_block(const SmLaunch& launch, std::uint64_t index, Cycle now,
                                Counters& counters) {
    const std::size_t place = blocks_.admit(launch);
    const WarpMask slots = blocks_.start_block(place, index, now, counters);
    for (WarpMask& older : older_) {
        older &= ~slots;
    }
    const std::uint64_t block_age = arrivals_;
    for (const unsigned slot : SetBits(slots)) {
        WarpRecord& warp = records_[slot];
        warp.link(*launch.decoded);
        warp.place = static_cast<std::uint8_t>(place);
        warp.tag = launch.tag;
        warp.earlier_launch = std::exchange(warp.launch, launch.index);
        warp.scoreboard.reset(launch.decoded->scoreboard_entries);
        warp.ledger.start(now);
        status_[slot] = {.age = arrivals_++, .block_age = block_age};
        older_[slot] = resident_;
        resident_ |= bit(slot);
    }
    register_bytes_ = sizeof(Row) * launch.decoded->scoreboard_entries *
                      static_cast<Bytes>(std::popcount(resident_));
    return slots;
}

void WarpSlots::link(SmContext& context) {
    for (std::size_t place = 0; const ResidentLaunch& resident : blocks_.launches()) {
        if (resident.is_running()) {
            Counters& counters = context.launches[resident.launch.tag];
            const Kernel& kernel = resident.launch.image->kernel;
            context.links[resident.launch.tag] = {
                &blocks_.core(place),         &counters,
                counters.instructions.data(), kernel.code.data(),
                resident.core.rows(),         kernel.register_rows};
        }
        ++place;
    }
}

void WarpSlots::retire(unsigned slot, SmContext& context) {
    const Cycle end = context.now + 1;
    enter(slot, Stall::Vacant, 0, end, context);
    resident_ &= ~bit(slot);
    exited_ &= ~bit(slot);
    blocks_.retire_warp(records_[slot].place, slot, end, counters(slot, context));
}

Bytes WarpSlots::footprint() const {
    Bytes bytes = blocks_.footprint();
    for (const WarpRecord& warp : records_) {
        bytes += warp.scoreboard.footprint();
    }
    return bytes;
}

void WarpSlots::archive(Archive& keep, std::span<const SmLaunch> running) {
    blocks_.archive(keep, running);
    keep(resident_, exited_, arrivals_, register_bytes_, records_, status_, older_);
    for (WarpRecord& warp : records_) {
        if (const SmLaunch& launch = running[warp.tag];
            launch.image && launch.index == warp.launch) {
            warp.link(*launch.decoded);
        }
    }
}

}  // namespace warpscope
