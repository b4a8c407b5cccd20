#include "functional/races/block_order.h"

#include <algorithm>
#include <span>

#include "support/bits.h"

namespace warpscope {

void Knowledge::join(const Knowledge& other) {
    warps.resize(std::max(warps.size(), other.warps.size()));
    for (std::size_t warp = 0; warp < other.warps.size(); ++warp) {
        warps[warp] = std::max(warps[warp], other.warps[warp]);
    }
    known.join(other.known);
    fenced.join(other.fenced);
}

void BlockOrder::forget_phase() {
    flags = {};
    shared.clear();
    shared_roles = 0;
    unshadowed.events.clear();
    unshadowed.rows.clear();
}

void BlockOrder::start(Step of_launch, std::uint32_t in_grid, unsigned count, bool has_copy_unit) {
    launch = of_launch;
    index = in_grid;
    time = barrier_time = 0;
    warp_count = count;
    warps.assign(has_copy_unit ? CoreEvent::kCopyUnit + 1 : count, {});
    arrived.clear();
    forget_phase();
}

void BlockOrder::meet(Warp& warp, LaneMask lanes) const {
    warp.changed = time;
    if (lanes == kAllLanes) {
        warp.met = time;
        warp.lanes_met.clear();
        return;
    }
    warp.lanes_met.resize(std::size_t{kWarpSize} * kWarpSize);
    const auto row_of = [&](std::size_t lane) { return &warp.lanes_met[lane * kWarpSize]; };
    Row pooled = {};
    for (const unsigned lane : SetBits(lanes)) {
        const std::uint32_t* row = row_of(lane);
        for (unsigned other = 0; other < kWarpSize; ++other) {
            pooled[other] = std::max(pooled[other], row[other]);
        }
        pooled[lane] = time;
    }
    for (const unsigned lane : SetBits(lanes)) {
        std::ranges::copy(pooled, row_of(lane));
    }
}

void BlockOrder::fence(unsigned warp, const Clock& before) {
    Knowledge& knows = warps[warp].knows;
    warps[warp].changed = time;
    knows.fenced.join(before);
    knows.fenced.join(knows.known);
    knows.fenced.raise(key_of_block(launch, index), barrier_time);
    knows.fenced.raise(key_of_warp(launch, index, warp), time);
    for (unsigned other = 0; other < knows.warps.size(); ++other) {
        knows.fenced.raise(key_of_warp(launch, index, other), knows.warps[other]);
    }
}

void BlockOrder::tell(unsigned warp, Knowledge& told) {
    warps[warp].changed = time;
    told.warps.resize(warps.size());
    told.join(warps[warp].knows);
    told.warps[warp] = time + 1;
}

void BlockOrder::release(unsigned barrier, WarpMask waiting) {
    Knowledge pooled;
    if (auto early = arrived.extract(barrier)) {
        pooled = std::move(early.mapped());
    }
    if (static_cast<unsigned>(std::popcount(waiting)) != warp_count) {
        for (const unsigned warp : SetBits(waiting)) {
            tell(warp, pooled);
        }
        for (const unsigned warp : SetBits(waiting)) {
            warps[warp].knows = pooled;
        }
        return;
    }
    for (const Warp& warp : std::span(warps).first(warp_count)) {
        pooled.known.join(warp.knows.known);
        pooled.fenced.join(warp.knows.fenced);
    }
    for (Warp& warp : warps) {
        warp.knows.warps.clear();
        warp.knows.known = pooled.known;
        warp.knows.fenced = pooled.fenced;
        warp.changed = time;
        warp.echoes = {};
    }
    barrier_time = time;
    if (!is_in_cluster) {
        forget_phase();
    }
}

}  // namespace warpscope
