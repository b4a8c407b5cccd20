// Charges every cycle of a warp to one state and one instruction. It works at changes of state, so
// a long stall costs no more than a short one.
#pragma once

#include <algorithm>

#include "counters/counters.h"
#include "isa/instruction.h"
#include "reports/warp.h"

namespace warpscope {

inline Count& cycles_in(InstructionCounters& counters, Stall stall) {
    return counters.stalls[static_cast<std::size_t>(stall)];
}

/// A stall whose end is known turns into "not selected" by itself, and both are charged at issue.
class StallLedger {
public:
    Pc pc() const { return pc_; }
    /// When "not selected" begins, or kNever.
    Cycle ready_at() const { return ready_at_; }

    /// `cycle` must be the last one simulated. The launch is left to the caller.
    WarpState during(Cycle cycle) const {
        if (since_ > cycle) {
            return {previous_stall_, previous_pc_};
        }
        return {cycle < ready_at_ ? stall_ : Stall::NotSelected, pc_};
    }

    /// The slot was vacant, and holds a warp from `now` on.
    void start(Cycle now) {
        previous_stall_ = now > since_ ? Stall::Vacant : previous_stall_;
        since_ = now;
        set(Stall::Fetch, 0);
    }

    /// Ends the present state before cycle `at`. `set` must follow.
    void close(Cycle at, InstructionCounters* by_pc) {
        if (at > since_) {
            cycles_in(by_pc[pc_], stall_) += at - since_;
            previous_stall_ = stall_;
            previous_pc_ = pc_;
            since_ = at;
        }
    }
    /// The same for a ready warp, with all of its wait to issue as "not selected".
    void close_ready(Cycle at, InstructionCounters& counters) {
        charge_ready(at, counters);
        since_ = at;
    }
    /// The same again, and then this cycle as its issue.
    void close_with_issue(Cycle now, InstructionCounters& counters) {
        charge_ready(now, counters);
        ++cycles_in(counters, Stall::Issued);
        previous_stall_ = Stall::Issued;
        previous_pc_ = pc_;
        since_ = now + 1;
    }

    void set(Stall stall, Pc pc, Cycle ready_at = kNever) {
        stall_ = stall;
        pc_ = pc;
        ready_at_ = ready_at;
    }

    // These two add what has not been charged yet, and change nothing here.
    void charge_stalled(Cycle now, InstructionCounters& counters) const {
        cycles_in(counters, stall_) += std::max(now, since_) - since_;
    }
    void charge_ready(Cycle now, InstructionCounters& counters) const {
        const Cycle ready_at = ready_at_;
        cycles_in(counters, stall_) += ready_at - since_;
        cycles_in(counters, Stall::NotSelected) += now - ready_at;
    }

private:
    Cycle since_ = 0;
    Cycle ready_at_ = kNever;
    Pc pc_ = 0;
    Stall stall_ = Stall::Vacant;
    Stall previous_stall_ = Stall::Vacant;
    Pc previous_pc_ = 0;
};

}  // namespace warpscope
