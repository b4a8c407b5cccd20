// What an onlooker can learn of a paused SM.
#include "sm/sm.h"

namespace warpscope {

void Sm::add_open_intervals(Cycle now, Counters& counters) const {
    for (const unsigned slot : SetBits(core_.resident())) {
        ledger_.charge(slot, now, counters);
        if ((ready_ & bit(slot)) != 0 && ledger_.since(slot) < now) {
            charge_busy_unit(slot, now, counters);
        }
    }
    if (core_.resident() != 0) {
        counters.active_sm_cycles += now - active_since_;
    }
}

WarpState Sm::last_state(unsigned slot, Cycle now) const {
    WarpState state = now == 0 ? WarpState{} : ledger_.during(slot, now - 1);
    if (state.stall == Stall::NotSelected && unit_for(slot, state.pc).busy_at(now - 1)) {
        state.stall = busy_reason(state.pc);
    }
    return state;
}

WarpReport Sm::report(unsigned slot, Cycle now) const {
    const Core::Warp& warp = core_.warp(slot);
    const Stall last = last_state(slot, now).stall;
    WarpReport report = {.slot = slot,
                         .scheduler = scheduler_of(slot),
                         .block = core_.block_of(slot).id,
                         .index_in_block = warp.index_in_block,
                         .stall = last == Stall::Vacant ? Stall::Fetch : last,
                         .threads = warp.threads,
                         .live = warp.stack.live(),
                         .stack = warp.stack.entries(),
                         .buffer = std::vector<BufferEntry>(fetch_.capacity()),
                         .pending_accesses = status_[slot].pending_accesses};
    // An entry also waits for the registers that the entries ahead of it will write.
    std::vector<std::uint16_t> written;
    const InstructionBuffer& buffer = fetch_.buffer(slot);
    for (unsigned i = 0; i < buffer.count; ++i) {
        const IssueInfo& instruction = decoded(buffer.pc + i);
        const bool independent =
            std::ranges::find_first_of(written, instruction.touched()) == written.end();
        report.buffer[i] = {true, buffer.pc + i,
                            independent && scoreboard_.wait_for(slot, instruction).until <= now};
        written.insert(written.end(), instruction.written().begin(), instruction.written().end());
    }
    return report;
}

Bytes Sm::footprint() const {
    return sizeof *this + core_.footprint() + fetch_.footprint() + scoreboard_.footprint() +
           load_store_.footprint();
}

}  // namespace warpscope
