// When each blocked warp wakes. A sleeping warp costs nothing until then.
#pragma once

#include <array>
#include <utility>

#include "support/bits.h"
#include "support/types.h"

namespace warpscope {

/// A timing wheel. A warp is taken each time that its spoke comes round, so one that sleeps for
/// longer than a turn must be put back.
class WakeWheel {
public:
    static constexpr unsigned kSpokes = 64;

    void put(unsigned slot, Cycle cycle) {
        spokes_[cycle % kSpokes] |= bit(slot);
        occupied_ |= bit(cycle % kSpokes);
    }

    WarpMask take(Cycle now) {
        occupied_ &= ~bit(now % kSpokes);
        return std::exchange(spokes_[now % kSpokes], 0);
    }

    WarpMask all() const {
        WarpMask warps = 0;
        for (const unsigned spoke : SetBits(occupied_)) {
            warps |= spokes_[spoke];
        }
        return warps;
    }

    /// No warp wakes between `from` and this.
    Cycle next_wake(Cycle from) const {
        return occupied_ == 0
                   ? kNever
                   : from + lowest_bit(std::rotr(occupied_, static_cast<int>(from % kSpokes)));
    }

private:
    std::uint64_t occupied_ = 0;
    std::array<WarpMask, kSpokes> spokes_ = {};
};

}  // namespace warpscope
