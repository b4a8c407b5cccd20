// Charges every cycle of a warp to one state and one instruction. It works at changes of state, so
// a long stall costs no more than a short one.
#pragma once

#include <algorithm>

#include "counters/counters.h"
#include "isa/instruction.h"
#include "reports/warp.h"

namespace warpscope {

/// A stall whose end is known turns into "not selected" by itself, and both are charged at issue.
class StallLedger {
public:
    Pc pc() const { return current_.pc; }
    /// When "not selected" begins, or kNever.
    Cycle ready_at() const { return ready_at_; }

    /// `cycle` must be the last one simulated.
    WarpState during(Cycle cycle) const {
        if (since_ > cycle) {
            return previous_;
        }
        return {cycle < ready_at_ ? current_.stall : Stall::NotSelected, current_.pc,
                current_.launch};
    }

    /// The slot was vacant, and holds a warp of that launch from `now` on.
    void start(std::uint32_t launch, Cycle now) {
        previous_ = now > since_ ? current_ : previous_;
        current_ = {Stall::Fetch, 0, launch};
        since_ = now;
    }

    void finish(Cycle end, Counters& counters) {
        enter(Stall::Vacant, 0, end, counters);
        current_ = {};
    }

    /// The warp is in this state from cycle `at` on. Any wait to be selected must be settled first.
    void enter(Stall stall, Pc pc, Cycle at, Counters& counters) {
        if (at > since_) {
            cycles(counters, current_.stall) += at - since_;
            previous_ = current_;
            since_ = at;
        }
        current_.stall = stall;
        current_.pc = pc;
        ready_at_ = kNever;
    }
    void end_stall_at(Cycle cycle) { ready_at_ = cycle; }

    /// Charges a ready warp up to `now`, with all of its wait to issue as "not selected".
    void settle(Cycle now, Counters& counters) {
        charge_ready(now, counters);
        since_ = now;
    }

    /// The same, and then this cycle as its issue. The next state must be entered from the next.
    void issue(Cycle now, Counters& counters) {
        const WarpState issued = {Stall::Issued, current_.pc, current_.launch};
        charge_ready(now, counters);
        ++cycles(counters, Stall::Issued);
        previous_ = issued;
        since_ = now + 1;
    }

    // These two add what has not been charged yet, and change nothing here.
    void charge_stalled(Cycle now, Counters& counters) const {
        cycles(counters, current_.stall) += std::max(now, since_) - since_;
    }
    void charge_ready(Cycle now, Counters& counters) const {
        auto& stalls = counters.instructions[current_.pc].stalls;
        const Cycle ready_at = ready_at_;
        stalls[static_cast<std::size_t>(current_.stall)] += ready_at - since_;
        stalls[static_cast<std::size_t>(Stall::NotSelected)] += now - ready_at;
    }

    /// Those of the current instruction.
    Count& cycles(Counters& counters, Stall stall) const {
        return counters.instructions[current_.pc].stalls[static_cast<std::size_t>(stall)];
    }

private:
    Cycle since_ = 0;
    Cycle ready_at_ = kNever;
    WarpState current_;
    WarpState previous_;
};

}  // namespace warpscope
