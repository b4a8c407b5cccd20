// What an onlooker can learn of a paused SM.
#include "sm/sm.h"

namespace warpscope {

void Sm::list_cores(std::vector<const Core*>& cores) const {
    for (const Tenant& tenant : tenants_) {
        if (tenant.launch.image) {
            cores.push_back(&tenant.core);
        }
    }
}

void Sm::add_open_intervals(LaunchTag tag, Cycle now, Counters& counters) const {
    const std::size_t tenant = find_tenant(tag);
    const WarpMask warps = tenant < tenants_.size() ? tenants_[tenant].core.resident() : 0;
    for (const unsigned slot : SetBits(warps)) {
        ledger_.charge(slot, now, counters);
        if ((ready_ & bit(slot)) != 0 && ledger_.since(slot) < now) {
            charge_busy_unit(slot, now, counters);
        }
    }
    if (warps != 0) {
        counters.active_sm_cycles += now - tenants_[tenant].active_since;
    }
}

WarpState Sm::last_state(unsigned slot, Cycle now) const {
    WarpState state = now == 0 ? WarpState{} : ledger_.during(slot, now - 1);
    if (state.stall == Stall::NotSelected && unit_for(slot, state.pc).busy_at(now - 1)) {
        state.stall = busy_reason(slot, state.pc);
    }
    return state;
}

WarpReport Sm::report(unsigned slot, Cycle now) const {
    const Core::Warp& warp = core_of(slot).warp(slot);
    const Stall last = last_state(slot, now).stall;
    WarpReport report = {.slot = slot,
                         .scheduler = seats_[slot].scheduler,
                         .block = core_of(slot).block_of(slot).id,
                         .index_in_block = warp.index_in_block,
                         .stall = last == Stall::Vacant ? Stall::Fetch : last,
                         .threads = warp.threads,
                         .live = warp.stack.live(),
                         .stack = warp.stack.entries(),
                         .buffer = std::vector<BufferEntry>(fetch_.capacity()),
                         .pending_accesses = status_[slot].pending_accesses,
                         .launch = seats_[slot].launch};
    // An entry also waits for the registers that the entries ahead of it will write.
    std::vector<std::uint16_t> written;
    const InstructionBuffer& buffer = fetch_.buffer(slot);
    for (unsigned i = 0; i < buffer.count; ++i) {
        const IssueInfo& instruction = decoded(slot, buffer.pc + i);
        const bool independent =
            std::ranges::find_first_of(written, instruction.touched()) == written.end();
        report.buffer[i] = {true, buffer.pc + i,
                            independent && scoreboard_.wait_for(slot, instruction).until <= now};
        written.insert(written.end(), instruction.written().begin(), instruction.written().end());
    }
    return report;
}

Bytes Sm::footprint() const {
    Bytes bytes =
        sizeof *this + fetch_.footprint() + scoreboard_.footprint() + load_store_.footprint();
    for (const Tenant& tenant : tenants_) {
        bytes += sizeof tenant + tenant.core.footprint();
    }
    return bytes;
}

}  // namespace warpscope
