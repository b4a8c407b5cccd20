// Wake-up logic: it holds each warp until its next instruction is decoded and has its operands.
#pragma once

#include <algorithm>
#include <array>

#include "sm/datapath.h"
#include "sm/wake_wheel.h"
#include "support/host_vectors.h"
#include "support/prefetch.h"

namespace warpscope {

/// Most warps wait a few cycles for an operand, and are then ready with no more work. Any other has
/// an alarm, and is looked at when it wakes.
class WakeUpLogic {
public:
    /// Finds what the warp waits for from the next cycle on, and when that will end if it is known.
    void check_scoreboard(unsigned slot, Datapath& datapath, Cycle now, SmContext& context) {
        WarpRecord& warp = datapath.warps[slot];
        warp.ledger.close(now + 1, context.links[warp.tag].by_pc);
        go_on(slot, warp, warp.decoded + warp.buffer.pc, datapath, now, context);
    }

    /// The same, for a warp whose ledger is closed. `next` is the instruction at its buffer's head.
    WARPSCOPE_INLINE void go_on(unsigned slot, WarpRecord& warp, const IssueInfo* next,
                                Datapath& datapath, Cycle now, const SmContext& context) {
        const Pc pc = warp.buffer.pc;
        if (warp.buffer.empty()) {
            return warp.ledger.set(Stall::Fetch, pc);
        }
        const Scoreboard::Wait wait = warp.scoreboard.wait_for(*next);
        if (wait.until == Scoreboard::kUnknown) {
            awaiting_memory_ |= bit(slot);
            return warp.ledger.set(wait.reason, pc);
        }
        const Cycle ready_at = std::max(wait.until, now + 1);
        warp.ledger.set(wait.reason, pc, ready_at);
        datapath.expect_ready(slot, warp, *next, ready_at);
        if (ready_at - now < WakeWheel::kSpokes) [[likely]] {
            wheel_.put(slot, ready_at);
        } else {
            wake_at(slot, ready_at);
        }
        if (kCanPrefetch && context.warps_are_cold) {
            datapath.prefetch_operands(slot, context);
        }
    }

    /// One of the warp's accesses has been written back, which may be the one that it awaits.
    void note_write_back(unsigned slot, Datapath& datapath, SmContext& context) {
        if ((awaiting_memory_ & bit(slot)) != 0) {
            awaiting_memory_ &= ~bit(slot);
            check_scoreboard(slot, datapath, context.now, context);
        }
    }

    /// Sets an alarm. The warp must not be on the wheel already.
    void wake_at(unsigned slot, Cycle cycle) {
        alarms_[slot] = cycle;
        alarmed_ |= bit(slot);
        wheel_.put(slot, cycle);
    }

    /// Those that have no alarm are ready. For the others, `has_rung` must be asked.
    WarpMask take_due(Cycle now) { return wheel_.take(now); }
    WarpMask alarmed() const { return alarmed_; }
    bool has_rung(unsigned slot, Cycle now) {
        if ((alarmed_ & bit(slot)) != 0 && alarms_[slot] != now) {
            wheel_.put(slot, alarms_[slot]);
            return false;
        }
        alarmed_ &= ~bit(slot);
        return true;
    }

    const WakeWheel& wheel() const { return wheel_; }
    /// Held by a load whose write-back time is unknown.
    WarpMask awaiting_memory() const { return awaiting_memory_; }

    void archive(auto& keep) { keep(awaiting_memory_, alarmed_, wheel_, alarms_); }

private:
    WarpMask awaiting_memory_ = 0;
    WarpMask alarmed_ = 0;
    WakeWheel wheel_;
    std::array<Cycle, kMaxWarpsPerSm> alarms_ = {};
};

}  // namespace warpscope
