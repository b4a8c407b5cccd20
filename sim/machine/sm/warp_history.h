// When the warp in each slot last did the things that the window marks. No timing depends on it.
#pragma once

#include <array>

#include "reports/warp.h"
#include "support/prefetch.h"

namespace warpscope {

class WarpHistory {
public:
    void start_warp(unsigned slot, Cycle now) { warps_[slot] = {.arrived = now}; }
    void note_divergence(unsigned slot, Cycle now) { warps_[slot].diverged = now; }
    void note_compaction(unsigned slot, Cycle now) { warps_[slot].compacted = now; }
    void note_dual_issue(unsigned slot, Cycle now) { warps_[slot].dual_issued = now; }
    void note_access(unsigned slot, Pc pc, bool has_conflicts, Cycle now) {
        warps_[slot].access = {now, pc};
        if (has_conflicts) {
            warps_[slot].conflicted = now;
        }
    }
    void note_product(unsigned slot, Pc pc, Cycle now) { warps_[slot].product = {now, pc}; }
    /// An ldmatrix or an stmatrix.
    void note_tile(unsigned slot, Pc pc, Cycle now) { warps_[slot].tile = {now, pc}; }

    void prefetch(unsigned slot) const { warpscope::prefetch(&warps_[slot].access); }

    Cycle arrived(unsigned slot) const { return warps_[slot].arrived; }
    LastAccess last_access(unsigned slot) const { return warps_[slot].access; }
    LastAccess last_product(unsigned slot) const { return warps_[slot].product; }
    LastAccess last_tile(unsigned slot) const { return warps_[slot].tile; }

    // `cycle` must be the last one simulated.
    bool dual_issued(unsigned slot, Cycle cycle) const { return warps_[slot].dual_issued == cycle; }
    unsigned event_flags(unsigned slot, Cycle cycle) const {
        const Record& warp = warps_[slot];
        return (warp.access.cycle == cycle ? WarpEvent::kAccess : 0) |
               (warp.product.cycle == cycle ? WarpEvent::kProduct : 0) |
               (warp.tile.cycle == cycle ? WarpEvent::kTile : 0) |
               (warp.diverged == cycle ? WarpEvent::kDivergence : 0) |
               (warp.compacted == cycle ? WarpEvent::kCompaction : 0) |
               (warp.conflicted == cycle ? WarpEvent::kConflict : 0);
    }

    void archive(auto& keep) { keep(warps_); }

private:
    struct Record {
        Cycle arrived = 0;
        LastAccess access = {};
        Cycle diverged = kNever;
        Cycle conflicted = kNever;
        Cycle dual_issued = kNever;
        LastAccess product = {};
        LastAccess tile = {};
        Cycle compacted = kNever;
    };

    std::array<Record, kMaxWarpsPerSm> warps_ = {};
};

}  // namespace warpscope
