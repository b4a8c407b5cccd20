// The issue stage: in each cycle every scheduler picks a ready warp, whose next instruction takes
// effect and goes to its unit.
#pragma once

#include <utility>

#include "sm/compaction_unit.h"
#include "sm/control_unit.h"
#include "sm/datapath.h"
#include "sm/wake_up_logic.h"
#include "sm/warp_schedulers.h"

namespace warpscope {

class IssueStage {
public:
    IssueStage(const GpuConfig& config, WarpSchedulers schedulers)
        : dual_issue_(config.sm.issue_width > 1),
          compacts_(config.sm.reconvergence == Reconvergence::Compaction),
          control_(config),
          schedulers_(std::move(schedulers)) {}

    const WakeUpLogic& wake_up() const { return wake_up_; }
    WarpSchedulers& schedulers() { return schedulers_; }
    const WarpSchedulers& schedulers() const { return schedulers_; }

    void tick(Datapath& datapath, Cycle now, SmContext& context);

    /// For a scheduler of the whole SM, which may choose whose loads can miss.
    WarpMask may_miss(const Datapath& datapath, Cycle now) {
        return schedulers_.may_miss(whole_sm_view(0, datapath, now));
    }

    // What the other stages tell it.
    void note_block(const DecodedKernel& kernel) {
        has_waivers_ |= !kernel.waivers.empty();
        watched_ = has_waivers_ || compacts_ || schedulers_.serve_whole_sm() ? ~WarpMask{0} : 0;
    }
    void note_copy(unsigned slot, Datapath& datapath, Cycle now) {
        control_.note_copy(slot, datapath, wake_up_, now);
    }
    void note_write_back(unsigned slot, Datapath& datapath, SmContext& context);
    WakeUpLogic& wake_up() { return wake_up_; }

    void retire(unsigned slot, WarpSlots& warps, SmContext& context) {
        schedulers_.finish_warp(slot, warps[slot].scheduler);
        warps.retire(slot, context);
    }

    /// The datapath must have been read already.
    void archive(Archive& keep, Datapath& datapath) {
        schedulers_.archive(keep, datapath.execute.load_store());
        keep(has_waivers_, watched_, first_scheduler_, wake_up_, control_, compaction_);
    }

private:
    void wake(unsigned slot, Datapath& datapath, Cycle now, SmContext& context);
    void wake_compacted(unsigned slot, Datapath& datapath, SmContext& context);
    static Waiver waiver_of(unsigned slot, Pc pc, const WarpSlots& warps);
    /// Runs the warp's next instructions that take no time. Returns false if it must wait again.
    bool pass_waived(unsigned slot, Datapath& datapath, SmContext& context);
    /// One of `eligible`, or kNoSlot if all are held back.
    unsigned pick_for_whole_sm(unsigned scheduler, WarpMask eligible, Datapath& datapath,
                               SmContext& context);
    void issue(unsigned slot, Datapath& datapath, Cycle now, SmContext& context);
    /// Returns whether the instruction after `first` could issue with it, and has.
    bool issue_second(unsigned slot, Pc first, Datapath& datapath, SmContext& context);
    void dispatch(unsigned slot, Pc pc, unsigned unit, Datapath& datapath, Cycle now,
                  SmContext& context);
    static void queue_access(unsigned slot, Pc pc, unsigned unit, Datapath& datapath,
                             SmContext& context);

    SchedulerView whole_sm_view(unsigned scheduler, const Datapath& datapath, Cycle now) {
        return schedulers_.view(scheduler, datapath, wake_up_.awaiting_memory(), now);
    }

    static constexpr unsigned kNoSlot = kMaxWarpsPerSm;

    bool dual_issue_;
    bool compacts_;
    bool has_waivers_ = false;
    unsigned first_scheduler_ = 0;  ///< Schedulers take turns at the units that they share.
    WarpMask watched_ = 0;          ///< All, if each warp must be looked at when it wakes.
    ControlUnit control_;
    CompactionUnit compaction_;
    WarpSchedulers schedulers_;
    WakeUpLogic wake_up_;
};

// These are here so that they are compiled into the SM's loop.

[[gnu::always_inline]] inline void IssueStage::tick(Datapath& datapath, Cycle now,
                                                    SmContext& context) {
    ReadyWarps& ready = datapath.ready;
    const WarpMask due = wake_up_.take_due(now);
    const WarpMask looked_at = due & (wake_up_.alarmed() | watched_);
    ready.add(due & ~looked_at);
    for (const unsigned slot : SetBits(looked_at)) {
        if (wake_up_.has_rung(slot, now)) {
            wake(slot, datapath, now, context);
        }
    }
    if (ready.all() == 0) {
        return;
    }

    ready.free_units(datapath.execute.units(), now);
    const WarpSlots& warps = datapath.warps;
    WarpMask unserved = ~WarpMask{0};
    for (unsigned next = first_scheduler_; (ready.eligible() & unserved) != 0;) {
        const unsigned scheduler = next;
        next = next + 1 == warps.scheduler_count() ? 0 : next + 1;
        unserved &= ~warps.of_scheduler(scheduler);
        const WarpMask eligible = ready.eligible() & warps.of_scheduler(scheduler);
        if (eligible == 0) {
            continue;
        }
        const unsigned slot = schedulers_.serve_whole_sm()
                                  ? pick_for_whole_sm(scheduler, eligible, datapath, context)
                                  : schedulers_.pick(scheduler, eligible, warps, now);
        if (slot != kNoSlot) {
            issue(slot, datapath, now, context);
        }
    }
}

/// A warp wakes either with its next instruction's operands ready, or with a branch resolved.
[[gnu::always_inline]] inline void IssueStage::wake(unsigned slot, Datapath& datapath, Cycle now,
                                                    SmContext& context) {
    if (compacts_ && CompactionUnit::holds(slot, datapath.warps)) [[unlikely]] {
        return wake_compacted(slot, datapath, context);
    }
    if (has_waivers_ && !pass_waived(slot, datapath, context)) [[unlikely]] {
        return;
    }
    const WarpRecord& warp = datapath.warps[slot];
    if (warp.buffer.count == 0) {
        datapath.redirect(slot);
        return datapath.warps.enter(slot, Stall::Fetch, warp.buffer.pc, now, context);
    }
    datapath.ready.add(bit(slot));
    if (schedulers_.serve_whole_sm()) {
        schedulers_.note_ready(slot, warp.marks(warp.buffer.pc));
    }
}

[[gnu::always_inline]] inline void IssueStage::issue(unsigned slot, Datapath& datapath, Cycle now,
                                                     SmContext& context) {
    WarpSlots& warps = datapath.warps;
    WarpRecord& warp = warps[slot];
    Core& core = warps.core(slot);
    Counters& counters = warps.counters(slot, context);
    context.counters = &counters;
    context.released = 0;
    context.copies_in_flight = datapath.execute.has_copies_in_flight(slot);
    core.step(slot, context);

    Pc pc = warp.buffer.pc;
    const unsigned unit = warp.unit;
    WarpStatus& status = warps.status(slot);
    datapath.ready.charge_busy_unit(slot, warp, datapath.execute.units()[unit], now, counters);
    datapath.ready.forget(slot, unit);
    warp.ledger.issue(now, counters);
    warp.issued_lanes = status.active;
    ++status.issued;
    counters.longest_wait = std::max(counters.longest_wait, now - status.ready_since);

    dispatch(slot, pc, unit, datapath, now, context);
    if (dual_issue_ && issue_second(slot, pc, datapath, context)) [[unlikely]] {
        ++pc;
    }
    if (compacts_ && compaction_.note_step(slot, pc, datapath, wake_up_, context)) [[unlikely]] {
        return;
    }
    if (warp.decoded[pc].stops_fetch()) {
        if (control_.resolve(slot, pc, datapath, wake_up_, context)) {
            retire(slot, warps, context);
        }
        return;
    }
    // The stack may have switched to another side of a branch, whose code is not in the buffer.
    const ReconvergenceStack& stack = core.warp(slot).stack;
    status.active = stack.active();
    if (stack.pc() != pc + 1) [[unlikely]] {
        datapath.redirect(slot);
    }
    wake_up_.check_scoreboard(slot, datapath, now, context);
}

/// Sends an instruction that has taken effect to its unit, and reserves its destinations.
[[gnu::always_inline]] inline void IssueStage::dispatch(unsigned slot, Pc pc, unsigned unit,
                                                        Datapath& datapath, Cycle now,
                                                        SmContext& context) {
    WarpRecord& warp = datapath.warps[slot];
    ExecuteStage& execute = datapath.execute;
    Counters& counters = *context.counters;
    const IssueInfo& instruction = warp.decoded[pc];
    const unsigned scheduler = warp.scheduler;
    datapath.fetch.pop(slot, warp.buffer);
    if (schedulers_.serve_whole_sm()) [[unlikely]] {
        schedulers_.note_issue(slot, pc, datapath.warps, context.traffic);
    }
    ++counters.unit_instructions[static_cast<unsigned>(instruction.unit)];
    if (execute.units().is_shared(unit)) {
        first_scheduler_ = scheduler + 1 == datapath.warps.scheduler_count() ? 0 : scheduler + 1;
    }
    if (is_queued(instruction.unit)) {
        return queue_access(slot, pc, unit, datapath, context);
    }
    datapath.note_product(instruction.unit, slot, pc, context);
    if (instruction.commits_copies && context.lanes != 0) [[unlikely]] {
        execute.copies(slot).commit();
    }
    // The unit's collector is taken until the last operand has been read.
    const Cycle delay = execute.collect_operands(scheduler, slot, instruction, now, counters);
    datapath.take_unit(unit, now, now + std::max<Cycle>(instruction.interval, delay + 1));
    warp.scoreboard.reserve(instruction, {now + delay + instruction.latency, Stall::Dependency});
}

inline void IssueStage::queue_access(unsigned slot, Pc pc, unsigned unit, Datapath& datapath,
                                     SmContext& context) {
    WarpRecord& warp = datapath.warps[slot];
    const IssueInfo& instruction = warp.decoded[pc];
    if (instruction.shuffles) {
        context.traffic.clear();
        context.traffic.wavefronts = 1;
    }
    if (instruction.may_signal) [[unlikely]] {
        datapath.background.look_at_mail(context.now);
        if (std::exchange(context.sleeps, false)) {
            return warp.scoreboard.reserve(instruction, {Scoreboard::kUnknown, Stall::Mbarrier});
        }
    } else if (const ProductQueue& products = datapath.background.products();
               products.free_at() > context.now && context.traffic.wavefronts != 0) [[unlikely]] {
        context.traffic.wavefronts =
            products.cycles_in_banks(context.traffic.wavefronts, context.now);
    }
    if (context.traffic.empty()) {  // No lane passed the guard.
        return;
    }
    const MemoryAccess access = datapath.begin_access(slot, pc, context);
    datapath.execute.start_access(instruction.unit, access, datapath.warps.code(slot, pc), context);
    warp.scoreboard.reserve(instruction, {Scoreboard::kUnknown, access.reason});
    if (datapath.execute.load_store().is_full(instruction.unit)) {
        datapath.take_unit(unit, context.now, kNever);
    }
}

inline void IssueStage::note_write_back(unsigned slot, Datapath& datapath, SmContext& context) {
    wake_up_.note_write_back(slot, datapath, context);
    compaction_.look_again(bit(slot), wake_up_, context.now + 1);
    if (datapath.warps.status(slot).pending_accesses == 0) {
        control_.note_drained(slot, wake_up_, context.now);
        if (datapath.warps.has_exited(slot)) {
            retire(slot, datapath.warps, context);
        }
    }
}

}  // namespace warpscope
