#include "sm/sm.h"

#include <stdexcept>

#include "base/random.h"

namespace warpscope {

CorePlace core_place(const GpuConfig& config, unsigned sm) {
    return {sm, config.sm.count, config.sm.max_threads / kWarpSize, config.shared.banks};
}

Sm::Sm(const GpuConfig& config, unsigned index)
    : index_(index),
      scheduler_count_(config.sm.schedulers),
      fetch_(config),
      units_(config),
      load_store_(config, index) {
    for (unsigned slot = 0; slot < kMaxWarpsPerSm; ++slot) {
        scheduler_of_[slot] = static_cast<std::uint8_t>(slot % scheduler_count_);
        warps_of_[scheduler_of(slot)] |= bit(slot);
    }
}

void Sm::begin_launch(const GpuConfig& config, const SmLaunch& launch) {
    core_.begin_launch(launch.image, core_place(config, index_), launch.blocks_per_sm);
    decoded_ = launch.decoded.instructions.data();
    fetch_.begin_launch(launch.decoded);
    scoreboard_.begin_launch(launch.decoded.scoreboard_entries);
    load_store_.l1().begin_launch(launch.blocks_per_sm * launch.shared_bytes_per_block);
    schedulers_.clear();
    Random seeds(Random(launch.seed).next() + index_);
    for (unsigned scheduler = 0; scheduler < scheduler_count_; ++scheduler) {
        schedulers_.emplace_back(launch.scheduler.make({config, seeds.next()}));
    }
}

void Sm::start_block(std::uint64_t index, Cycle now, Counters& counters) {
    if (core_.resident() == 0) {
        active_since_ = now;
    }
    for (const unsigned slot : SetBits(core_.start_block(index, counters))) {
        status_[slot] = {.age = arrivals_++};
        scoreboard_.start_warp(slot);
        fetch_.redirect(slot, 0);
        ledger_.enter(slot, {Stall::Fetch, 0}, now, counters);
        schedulers_[scheduler_of(slot)]->on_warp_start(slot);
    }
}

void Sm::advance(Cycle from, Cycle end, Port& port, StepContext& context, bool tick_everything) {
    try {
        for (Cycle now = from;; ++now) {
            now = tick_everything ? now : next_event(now, port);
            if (now >= end) {
                return;
            }
            context.now = now;
            tick(port, context);
        }
    } catch (const KernelFault& stopped) {
        fault_ = stopped.fault();
        fault_->cycle = context.now;
    }
}

inline Cycle Sm::next_event(Cycle from, const Port& port) const {
    const WarpMask throttled =
        load_store_.is_full() ? ready_by_unit_[static_cast<unsigned>(Unit::LoadStore)] : 0;
    if (((ready_ & ~throttled) | fetch_.wanting()) != 0) {
        return from;
    }
    return std::max(from, std::min({wheel_.next_wake(from), port.next_arrival(),
                                    load_store_.next_event(port)}));
}

/// The stages run from the back of the pipeline to the front, so that what is fetched in one cycle
/// can issue in the next.
inline void Sm::tick(Port& port, StepContext& context) {
    const Cycle now = context.now;
    if (port.next_arrival() <= now) {
        receive(port, context);
    }
    for (const unsigned slot : SetBits(wheel_.take_due(now))) {
        wake(slot, context);
    }
    for (unsigned turn = 0, scheduler = first_scheduler_; turn < scheduler_count_ && ready_ != 0;
         ++turn) {
        schedule(scheduler, context);
        scheduler = scheduler + 1 == scheduler_count_ ? 0 : scheduler + 1;
    }

    const bool was_full = load_store_.is_full();
    load_store_.tick(now, port, context.counters.l1);
    if (was_full && !load_store_.is_full()) {
        units_.of(0, Unit::LoadStore).end(now + 1);
    }
    write_back(context);

    for (unsigned scheduler = 0; scheduler < scheduler_count_; ++scheduler) {
        const WarpMask candidates = fetch_.wanting() & warps_of_[scheduler];
        const WarpMask refilled = candidates == 0
                                      ? 0
                                      : fetch_.fetch(scheduler, candidates, now, load_store_.l1(),
                                                     context.counters.icache);
        if (refilled != 0) {
            check_scoreboard(lowest_bit(refilled), context);
        }
    }
}

void Sm::receive(Port& port, StepContext& context) {
    while (port.next_arrival() <= context.now) {
        const Packet reply = port.take();
        if (reply.kind != Packet::Kind::Code) {
            load_store_.receive(reply, context.now);
            continue;
        }
        for (const unsigned slot : SetBits(fetch_.fill(reply.line))) {
            check_scoreboard(slot, context);
        }
    }
    write_back(context);
}

/// A warp wakes either with its next instruction's operands ready, or with a branch resolved.
inline void Sm::wake(unsigned slot, StepContext& context) {
    const ReconvergenceStack& stack = core_.warp(slot).stack;
    const Pc pc = stack.pc();
    if (fetch_.buffer(slot).count == 0) {
        fetch_.redirect(slot, pc);
        ledger_.enter(slot, {Stall::Fetch, pc}, context.now, context.counters);
        return;
    }
    ledger_.enter(slot, {Stall::NotSelected, pc}, context.now, context.counters);
    ready_ |= bit(slot);
    ready_for(decoded(pc).unit) |= bit(slot);
    busy_mark_[slot] = unit_for(slot, pc).total_before(context.now);
    status_[slot].ready_since = context.now;
    status_[slot].active = stack.active();
}

inline void Sm::schedule(unsigned scheduler, StepContext& context) {
    WarpMask ready = ready_ & warps_of_[scheduler];
    if (ready == 0) {
        return;
    }
    for (unsigned unit = 0; unit < kUnitCount; ++unit) {
        const bool taken = units_.of(scheduler, static_cast<Unit>(unit)).until() > context.now;
        ready &= taken ? ~ready_by_unit_[unit] : ~WarpMask{0};
    }
    if (ready == 0) {
        return;
    }
    const unsigned slot = schedulers_[scheduler]->pick(ready, {status_, context.now});
    if (slot >= kMaxWarpsPerSm || (ready & bit(slot)) == 0) {
        throw std::logic_error("the scheduler picked a warp that is not ready");
    }
    issue(scheduler, slot, context);
}

inline void Sm::issue(unsigned scheduler, unsigned slot, StepContext& context) {
    const Cycle now = context.now;
    const Pc pc = fetch_.buffer(slot).pc;
    const IssueInfo& instruction = decoded(pc);
    context.released = 0;
    core_.step(slot, context);

    charge_busy_unit(slot, now, context.counters);
    ledger_.enter(slot, {Stall::Issued, pc}, now, context.counters);
    ready_ &= ~bit(slot);
    ready_for(instruction.unit) &= ~bit(slot);
    fetch_.pop(slot);
    if (units_.is_shared(instruction.unit)) {
        first_scheduler_ = scheduler + 1 == scheduler_count_ ? 0 : scheduler + 1;
    }
    if (instruction.unit == Unit::LoadStore) {
        issue_memory(slot, pc, context);
    } else {
        units_.occupy(scheduler, instruction.unit, now);
        scoreboard_.reserve(slot, instruction,
                            {now + units_.latency(instruction.unit), Stall::Dependency});
    }

    if (instruction.stops_fetch()) {
        after_control(slot, pc, context);
        return;
    }
    // The stack has switched to another side of a branch, whose code is not in the buffer.
    if (const Pc next = core_.warp(slot).stack.pc(); next != pc + 1) {
        fetch_.redirect(slot, next);
    }
    check_scoreboard(slot, context);
}

void Sm::issue_memory(unsigned slot, Pc pc, StepContext& context) {
    const Traffic& traffic = context.traffic;
    if (traffic.line_count == 0 && traffic.wavefronts == 0) {
        return;  // No lane passed the guard.
    }
    const Stall reason = traffic.line_count > 0 ? Stall::GlobalMemory : Stall::SharedMemory;
    load_store_.add({slot, pc, reason}, core_.image().kernel.code[pc], traffic);
    scoreboard_.reserve(slot, decoded(pc), {Scoreboard::kUnknown, reason});
    ++status_[slot].pending_accesses;
    if (load_store_.is_full()) {
        units_.of(0, Unit::LoadStore).begin(context.now + 1, kNever);
    }
}

void Sm::after_control(unsigned slot, Pc pc, StepContext& context) {
    const Cycle next = context.now + 1;
    const Cycle resolved = context.now + units_.latency(Unit::Branch);
    const bool accesses_pending = status_[slot].pending_accesses > 0;
    if (core_.warp(slot).stack.finished()) {
        ledger_.enter(slot, {Stall::Drain, pc}, next, context.counters);
        if (!accesses_pending) {
            retire(slot, context);
        }
    } else if (((core_.at_barrier() | context.released) & bit(slot)) != 0) {
        ledger_.enter(slot, {Stall::Barrier, pc}, next, context.counters);
    } else if (accesses_pending && core_.image().kernel.code[pc].opcode == Opcode::Fence) {
        ledger_.enter(slot, {Stall::Fence, pc}, next, context.counters);
    } else {
        ledger_.enter(slot, {Stall::Branch, pc}, next, context.counters);
        wheel_.wake_at(slot, resolved);
    }
    for (const unsigned released : SetBits(context.released)) {
        wheel_.wake_at(released, resolved);
    }
}

/// Finds what the warp waits for from the next cycle on.
inline void Sm::check_scoreboard(unsigned slot, StepContext& context) {
    const Cycle next = context.now + 1;
    const InstructionBuffer& buffer = fetch_.buffer(slot);
    if (buffer.count == 0) {
        ledger_.enter(slot, {Stall::Fetch, buffer.pc}, next, context.counters);
        return;
    }
    const Scoreboard::Wait wait = scoreboard_.wait_for(slot, decoded(buffer.pc));
    ledger_.enter(slot, {wait.reason, buffer.pc}, next, context.counters);
    if (wait.until == Scoreboard::kUnknown) {
        awaiting_memory_ |= bit(slot);
    } else {
        wheel_.wake_at(slot, std::max(wait.until, next));
    }
}

inline void Sm::write_back(StepContext& context) {
    for (const MemoryAccess& access : load_store_.completed()) {
        const unsigned slot = access.slot;
        scoreboard_.reserve(slot, decoded(access.pc), {access.ready, access.reason});
        const bool drained = --status_[slot].pending_accesses == 0;
        const Stall stall = ledger_.current(slot).stall;
        if ((awaiting_memory_ & bit(slot)) != 0) {
            awaiting_memory_ &= ~bit(slot);
            check_scoreboard(slot, context);
        } else if (drained && stall == Stall::Fence) {
            wheel_.wake_at(slot, context.now + 1);
        } else if (drained && stall == Stall::Drain) {
            retire(slot, context);
        }
    }
    load_store_.completed().clear();
}

void Sm::retire(unsigned slot, StepContext& context) {
    last_finish_ = context.now + 1;
    ledger_.enter(slot, {}, last_finish_, context.counters);
    core_.retire(slot, context.counters);
    schedulers_[scheduler_of(slot)]->on_warp_finish(slot);
    if (core_.resident() == 0) {
        context.counters.active_sm_cycles += last_finish_ - active_since_;
    }
}

/// The ledger charges a ready warp's whole wait as "not selected". This moves the part of it in
/// which the warp's unit was taken.
void Sm::charge_busy_unit(unsigned slot, Cycle now, Counters& counters) const {
    const Pc pc = ledger_.current(slot).pc;
    const Cycle busy = unit_for(slot, pc).total_before(now) - busy_mark_[slot];
    if (busy > 0) {
        StallLedger::cycles(counters, {Stall::NotSelected, pc}) -= busy;
        StallLedger::cycles(counters, {busy_reason(pc), pc}) += busy;
    }
}

}  // namespace warpscope
