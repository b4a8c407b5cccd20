#include "sm/inspection.h"

#include <algorithm>
#include <string>

namespace warpscope {
namespace {

Cycle known(Cycle until) {
    return until == Scoreboard::kUnknown ? kNever : until;
}

}  // namespace

void SmInspector::list_cores(std::vector<const Core*>& cores) const {
    for (const ResidentLaunch& resident : datapath_.warps.blocks().launches()) {
        if (resident.is_running()) {
            cores.push_back(&resident.core);
        }
    }
}

void SmInspector::list_starved(Cycle cycle, std::vector<WarpMask>& warps) const {
    WarpMask starved = 0;
    for (const unsigned slot : SetBits(datapath_.ready.all())) {
        starved |= datapath_.warps.statuses()[slot].ready_since < cycle ? bit(slot) : 0;
    }
    for (const ResidentLaunch& resident : datapath_.warps.blocks().launches()) {
        if (resident.is_running()) {
            warps.push_back(starved & resident.core.resident());
        }
    }
}

void SmInspector::add_open_intervals(LaunchTag tag, Cycle now, Counters& counters) const {
    const ResidentLaunch* resident = datapath_.warps.blocks().find(tag);
    if (resident == nullptr || resident->core.resident() == 0) {
        return;
    }
    for (const unsigned slot : SetBits(resident->core.resident())) {
        datapath_.ready.charge_open(slot, datapath_.warps[slot], datapath_.execute.units(), now,
                                    counters);
    }
    counters.active_sm_cycles += now - resident->active_since;
}

WarpState SmInspector::last_state(unsigned slot, Cycle now) const {
    WarpState state = now == 0 ? WarpState{} : datapath_.state_during(slot, now - 1);
    if (state.stall == Stall::NotSelected && datapath_.unit_for(slot, state.pc).busy_at(now - 1)) {
        state.stall = busy_reason(datapath_.warps.decoded(slot, state.pc).unit);
    }
    return state;
}

WarpReport SmInspector::report(unsigned slot, Cycle now) const {
    const WarpSlots& warps = datapath_.warps;
    const Scoreboard& scoreboard = warps[slot].scoreboard;
    const Core::Warp& warp = warps.core(slot).warp(slot);
    const Stall last = last_state(slot, now).stall;
    WarpReport report = {.slot = slot,
                         .scheduler = warps[slot].scheduler,
                         .block = warps.core(slot).block_of(slot).id,
                         .index_in_block = warp.index_in_block,
                         .stall = last == Stall::Vacant ? Stall::Fetch : last,
                         .threads = warp.threads,
                         .live = warp.stack.live(),
                         .stack = warp.stack.entries(),
                         .buffer = instruction_buffer(slot, now),
                         .pending_accesses = warps.statuses()[slot].pending_accesses,
                         .launch = warps[slot].launch,
                         .arrived = datapath_.history.arrived(slot),
                         .last_access = datapath_.history.last_access(slot),
                         .last_product = datapath_.history.last_product(slot),
                         .last_tile = datapath_.history.last_tile(slot)};
    if (const BlockStack* block_stack = warps.core(slot).block_stack(slot)) {
        report.threads = report.live;
        report.block_stack = block_stack->part_of(slot);
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            report.homes.push_back(static_cast<std::uint8_t>(warps.core(slot).home_of(slot, lane)));
        }
    }
    for (std::size_t entry = 0; entry < scoreboard.entries(); ++entry) {
        report.pending_registers += scoreboard.written_at(entry) > now ? 1 : 0;
    }
    if (!warp.stack.finished()) {
        report.operands_at = known(scoreboard.wait_for(warps.decoded(slot, warp.stack.pc())).until);
    }
    return report;
}

/// An entry also waits for the registers that the entries ahead of it will write.
std::vector<BufferEntry> SmInspector::instruction_buffer(unsigned slot, Cycle now) const {
    std::vector<BufferEntry> entries(datapath_.fetch.capacity());
    std::vector<std::uint16_t> written;
    const InstructionBuffer& buffer = datapath_.warps[slot].buffer;
    for (unsigned i = 0; buffer.pc + i < buffer.end; ++i) {
        const IssueInfo& instruction = datapath_.warps.decoded(slot, buffer.pc + i);
        const bool independent =
            std::ranges::find_first_of(written, instruction.touched()) == written.end();
        entries[i] = {
            true, buffer.pc + i,
            independent && datapath_.warps[slot].scoreboard.wait_for(instruction).until <= now};
        written.insert(written.end(), instruction.written().begin(), instruction.written().end());
    }
    return entries;
}

Cycle SmInspector::written_at(unsigned slot, Operand place) const {
    const Kernel& kernel = datapath_.warps.core(slot).image().kernel;
    const std::uint32_t first = place.rows == 0 ? kernel.register_rows : 0;
    return known(datapath_.warps[slot].scoreboard.written_at(first + place.index));
}

std::vector<WarpEvent> SmInspector::last_events(Cycle now) const {
    std::vector<WarpEvent> events;
    const Cycle cycle = now - 1;
    for (unsigned slot = 0; now != 0 && slot < config_.sm.warp_slots(); ++slot) {
        const WarpState state = datapath_.state_during(slot, cycle);
        const bool missed = datapath_.execute.load_store().missed_at(slot) == cycle;
        const unsigned flags = (state.stall == Stall::Issued ? WarpEvent::kIssued : 0) |
                               (missed ? WarpEvent::kMiss : 0) |
                               datapath_.history.event_flags(slot, cycle);
        if (flags != 0) {
            const Pc last = state.pc + (datapath_.history.dual_issued(slot, cycle) ? 1 : 0);
            events.push_back({slot, flags, state.launch, state.pc, last});
        }
    }
    return events;
}

InFlight SmInspector::in_flight(Cycle now) const {
    const Cycle cycle = now - 1;
    InFlight work = {static_cast<std::uint8_t>(datapath_.execute.copying_warps(cycle))};
    const auto count = [](std::uint8_t& number) { number += number != UINT8_MAX ? 1 : 0; };
    const auto add_copy = [&](std::uint32_t number) {
        count(work.bulk_copies);
        work.bulk_tracks |= 1U << (number - 1) % InFlight::kTracks;
    };
    for (const BulkCopyUnit::Copy& copy : datapath_.background.bulk().copies()) {
        add_copy(copy.number);
    }
    // From its last reply until it lands, a copy is mail.
    for (const ResidentLaunch& resident : datapath_.warps.blocks().launches()) {
        for (const Signal& signal : resident.core.mail().inbox) {
            if (resident.is_running() && signal.copy != 0) {
                add_copy(signal.copy);
            }
        }
    }
    for (const ProductQueue::Product& product : datapath_.background.products().products()) {
        if (product.start <= cycle && cycle < product.end) {
            work.products = 1;
            work.product_slot = static_cast<std::uint8_t>(lowest_bit(product.warps));
        } else if (work.products != 0) {
            count(work.products);
        }
    }
    return work;
}

void SmInspector::describe_issue(unsigned slot, Cycle now,
                                 PipelineReport::Scheduler& scheduler) const {
    scheduler.lanes = datapath_.warps[slot].issued_lanes;
    const Pc last = scheduler.pc + (datapath_.history.dual_issued(slot, now - 1) ? 1 : 0);
    for (Pc pc = scheduler.pc; pc <= last; ++pc) {
        const IssueInfo& instruction = datapath_.warps.decoded(slot, pc);
        const bool reused = datapath_.execute.collector(datapath_.warps[slot].scheduler).reused();
        const auto banks =
            std::span(instruction.read_banks).first(instruction.read_count[reused ? 1 : 0]);
        scheduler.issued.push_back(
            {pc, static_cast<unsigned>(instruction.unit), {banks.begin(), banks.end()}});
    }
}

/// Fetch is the last stage of a cycle, so the buffer is still as it left it.
PipelineReport::Fetch SmInspector::last_fetch(unsigned scheduler, Cycle now) const {
    const FetchUnit::Attempt& attempt = datapath_.fetch.last_attempt(scheduler);
    if (now == 0 || attempt.cycle != now - 1) {
        return {};
    }
    const unsigned slot = attempt.slot;
    const InstructionBuffer& buffer = datapath_.warps[slot].buffer;
    return {bit(slot), attempt.pc, buffer.end - attempt.pc};
}

std::vector<PipelineReport::Result> SmInspector::results(Cycle now) const {
    std::vector<PipelineReport::Result> all;
    for (const unsigned slot : SetBits(datapath_.warps.resident())) {
        const Scoreboard& scoreboard = datapath_.warps[slot].scoreboard;
        const auto earlier = static_cast<std::ptrdiff_t>(all.size());
        for (std::size_t entry = 0; entry < scoreboard.entries(); ++entry) {
            const Cycle due = scoreboard.written_at(entry);
            const PipelineReport::Result result = {
                slot, due - now, scoreboard.reason_for(entry) != Stall::Dependency};
            // A wide value has several entries.
            if (due != 0 && due >= now && due != Scoreboard::kUnknown &&
                std::find(all.begin() + earlier, all.end(), result) == all.end()) {
                all.push_back(result);
            }
        }
    }
    return all;
}

PipelineReport SmInspector::pipeline(Cycle now) const {
    const ExecutionUnits& units = datapath_.execute.units();
    const LoadStoreUnit& load_store = datapath_.execute.load_store();
    const CacheReport l1 = load_store.l1().report();
    PipelineReport report = {std::vector<PipelineReport::Scheduler>(config_.sm.schedulers),
                             units.in_use(),
                             load_store.queued(),
                             config_.load_store.queue_instructions,
                             load_store.requests().size(),
                             config_.l1.miss_queue_requests,
                             l1.mshr_capacity,
                             l1.mshrs};
    for (unsigned slot = 0; slot < config_.sm.warp_slots(); ++slot) {
        const WarpState state = last_state(slot, now);
        const unsigned scheduler = datapath_.warps[slot].scheduler;
        PipelineReport::Scheduler& own = report.schedulers[scheduler];
        if (state.stall == Stall::Issued) {
            own = {own.ready | bit(slot), bit(slot), state.pc, state.launch,
                   std::string(issue_.schedulers().reason(scheduler))};
            describe_issue(slot, now, own);
        } else if (state.stall == Stall::NotSelected) {
            own.ready |= bit(slot);
        }
    }
    for (unsigned index = 0; index < config_.sm.schedulers; ++index) {
        for (const unsigned unit : SetBits(units.in_use())) {
            const BusyPeriods& periods = units.of(index, static_cast<Unit>(unit));
            const bool busy = periods.busy_at(now - 1) || periods.began_at(now);
            report.schedulers[index].busy_units |= busy ? 1U << unit : 0;
        }
        report.schedulers[index].fetch = last_fetch(index, now);
    }
    report.results = results(now);
    report.awaiting_code = datapath_.fetch.awaiting_code();
    load_store.describe(report);
    for (const ReorderBuffer::Entry& entry : reorder_buffer_.entries()) {
        report.window.push_back({entry.pc, entry.started, entry.done < now});
    }
    return report;
}

}  // namespace warpscope
