// The warps that schedulers pick from: decoded, and clear of the scoreboard. It knows which of them
// find their unit taken, and charges that part of their wait.
#pragma once

#include <algorithm>
#include <array>

#include "sm/execution_units.h"
#include "sm/warp_slots.h"

namespace warpscope {

/// What a ready warp is stalled by while its unit is taken.
inline Stall busy_reason(Unit unit) {
    return is_queued(unit) ? Stall::MemoryThrottle : Stall::UnitBusy;
}

/// A warp is put down for its unit ahead of time, so any number become ready in one step.
class ReadyWarps {
public:
    WarpMask all() const { return ready_; }
    WarpMask wanting(unsigned unit) const { return ready_ & by_unit_[unit]; }
    /// Those whose unit is free, once `free_units` has been called for the cycle.
    WarpMask eligible() const { return ready_ & ~blocked_; }

    void expect(unsigned slot, unsigned unit) { by_unit_[unit] |= bit(slot); }
    void add(WarpMask expected) { ready_ |= expected; }
    void forget(unsigned slot, unsigned unit) {
        ready_ &= ~bit(slot);
        by_unit_[unit] &= ~bit(slot);
    }

    void free_units(const ExecutionUnits& units, Cycle now) {
        WarpMask blocked = 0;
        for (unsigned word = 0; word < taken_.size(); ++word) {
            std::uint64_t still_taken = 0;
            for (const unsigned index : SetBits(taken_[word])) {
                const unsigned unit = 64 * word + index;
                const auto is_taken = static_cast<std::uint64_t>(units[unit].until() > now);
                blocked |= by_unit_[unit] & (0 - is_taken);
                still_taken |= is_taken << index;
            }
            taken_[word] = still_taken;
        }
        blocked_ = blocked;
    }

    /// The first cycle from `from` on in which one of them may find its unit free.
    Cycle next_chance(const ExecutionUnits& units, Cycle from) const {
        WarpMask unblocked = ready_;
        Cycle first = kNever;
        for (unsigned word = 0; word < taken_.size(); ++word) {
            for (const unsigned index : SetBits(taken_[word])) {
                const unsigned unit = 64 * word + index;
                first = std::min(first, wanting(unit) != 0 ? units[unit].until() : kNever);
                unblocked &= ~by_unit_[unit];
            }
        }
        return unblocked != 0 ? from : std::max(first, from);
    }

    /// Takes a free unit, from this cycle's issue until it can take another warp.
    void take(unsigned number, Cycle now, Cycle until, ExecutionUnits& units, WarpSlots& warps) {
        BusyPeriods& unit = units[number];
        blocked_ |= by_unit_[number];
        if (until == now + 1) {
            return unit.begin_and_end(until);
        }
        // The unit remembers only its last period, so this is the last chance to read its total.
        for (const unsigned slot : SetBits(wanting(number) & ~marked_)) {
            warps[slot].busy_mark = unit.total_before(warps[slot].ledger.ready_at());
        }
        marked_ |= wanting(number);
        unit.begin(now + 1, until);
        taken_[number / 64] |= bit(number % 64);
    }

    /// The ledger charges a ready warp's whole wait as "not selected". This moves the part of it in
    /// which the warp's unit was taken.
    void end_wait(unsigned slot, const WarpRecord& warp, const BusyPeriods& unit, Cycle now,
                  InstructionCounters& counters) {
        if (unit.until() > warp.ledger.ready_at()) {
            charge_busy_unit(slot, warp, unit, now, counters);
            marked_ &= ~bit(slot);
        }
    }

    /// From now on the scheduler holds back these ready warps, and no others.
    void hold(WarpMask held, const ExecutionUnits& units, WarpSlots& warps, SmContext& context) {
        if (held != held_) {
            change_holds(held, units, warps, context);
        }
    }

    /// Adds the cycles of a resident warp that have not been charged yet.
    void charge_open(unsigned slot, const WarpRecord& warp, const ExecutionUnits& units, Cycle now,
                     Counters& totals) const;

    void archive(auto& keep) { keep(ready_, held_, marked_, taken_, by_unit_); }

private:
    void charge_busy_unit(unsigned slot, const WarpRecord& warp, const BusyPeriods& unit, Cycle now,
                          InstructionCounters& counters) const {
        const Cycle mark =
            (marked_ & bit(slot)) != 0 ? warp.busy_mark : unit.total_before(warp.ledger.ready_at());
        const Cycle busy = unit.total_before(now) - mark;
        cycles_in(counters, Stall::NotSelected) -= busy;
        cycles_in(counters, busy_reason(warp.decoded[warp.ledger.pc()].unit)) += busy;
    }
    void change_holds(WarpMask held, const ExecutionUnits& units, WarpSlots& warps,
                      SmContext& context);

    WarpMask ready_ = 0;
    WarpMask blocked_ = 0;
    WarpMask held_ = 0;
    WarpMask marked_ = 0;  ///< Those whose records have a busy mark.
    /// A bit for each unit that may still be taken.
    std::array<std::uint64_t, divide_up(ExecutionUnits::kMost, 64U)> taken_ = {};
    std::array<WarpMask, ExecutionUnits::kMost> by_unit_ = {};
};

}  // namespace warpscope
