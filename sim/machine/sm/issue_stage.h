// The issue stage: in each cycle every scheduler picks a ready warp, whose next instruction takes
// effect and goes to its unit. Nothing else can see a warp's arithmetic, so that is only timed at
// first. It takes effect in one go, before the warp's next other instruction or the SM's turn ends.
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
    IssueStage(const GpuConfig& config, WarpSchedulers schedulers, bool check)
        : dual_issue_(config.sm.issue_width > 1),
          compacts_(config.sm.reconvergence == Reconvergence::Compaction),
          check_(check),
          control_(config),
          schedulers_(std::move(schedulers)) {}

    const WakeUpLogic& wake_up() const { return wake_up_; }
    WarpSchedulers& schedulers() { return schedulers_; }
    const WarpSchedulers& schedulers() const { return schedulers_; }

    void tick(Datapath& datapath, Cycle now, SmContext& context);

    /// At the end of the SM's turn.
    void catch_up(const Datapath& datapath, SmContext& context);

    /// For a scheduler of the whole SM, which may choose whose loads can miss.
    WarpMask may_miss(const Datapath& datapath, Cycle now) {
        return schedulers_.may_miss(whole_sm_view(0, datapath, now));
    }

    // What the other stages tell it.
    void note_block(const DecodedKernel& kernel) {
        has_waivers_ |= !kernel.waivers.empty();
        watched_ = has_waivers_ || compacts_ || schedulers_.serve_whole_sm() ? ~WarpMask{0} : 0;
        is_plain_ = !dual_issue_ && !check_ && watched_ == 0;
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
        keep(has_waivers_, is_plain_, watched_, first_scheduler_, wake_up_, control_, compaction_);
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
    void issue_in_full(unsigned slot, Datapath& datapath, SmContext& context);
    static void end_wait(unsigned slot, WarpRecord& warp, const LaunchLinks& launch,
                         Datapath& datapath, Cycle now);
    /// Returns whether the instruction after `first` could issue with it, and has.
    bool issue_second(unsigned slot, Pc first, Datapath& datapath, SmContext& context);
    void dispatch(unsigned slot, unsigned unit, Datapath& datapath, SmContext& context);
    void send_to_unit(unsigned slot, WarpRecord& warp, const IssueInfo& instruction, unsigned unit,
                      Datapath& datapath, Counters& counters);
    static void start_operation(unsigned slot, WarpRecord& warp, const IssueInfo& instruction,
                                unsigned unit, Datapath& datapath, Cycle now, Counters& counters);
    static void queue_access(unsigned slot, Pc pc, unsigned unit, Datapath& datapath,
                             SmContext& context);

    SchedulerView whole_sm_view(unsigned scheduler, const Datapath& datapath, Cycle now) {
        return schedulers_.view(scheduler, datapath, wake_up_.awaiting_memory(), now);
    }

    static constexpr unsigned kNoSlot = kMaxWarpsPerSm;

    bool dual_issue_;
    bool compacts_;
    bool check_;
    bool has_waivers_ = false;
    bool is_plain_ = false;         ///< Nothing hears of an issue, or adds to it.
    unsigned first_scheduler_ = 0;  ///< Schedulers take turns at the units that they share.
    WarpMask watched_ = 0;          ///< All, if each warp must be looked at when it wakes.
    WarpMask behind_ = 0;           ///< They have issued arithmetic that has not taken effect.
    ControlUnit control_;
    CompactionUnit compaction_;
    WarpSchedulers schedulers_;
    WakeUpLogic wake_up_;
};

// These are here so that they are compiled into the SM's loop.

WARPSCOPE_INLINE void IssueStage::tick(Datapath& datapath, Cycle now, SmContext& context) {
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
WARPSCOPE_INLINE void IssueStage::wake(unsigned slot, Datapath& datapath, Cycle now,
                                       SmContext& context) {
    if (compacts_ && CompactionUnit::holds(slot, datapath.warps)) [[unlikely]] {
        return wake_compacted(slot, datapath, context);
    }
    if (has_waivers_ && !pass_waived(slot, datapath, context)) [[unlikely]] {
        return;
    }
    const WarpRecord& warp = datapath.warps[slot];
    if (warp.buffer.empty()) {
        datapath.redirect(slot, context.links[warp.tag].core->warp(slot).stack);
        return datapath.warps.enter(slot, Stall::Fetch, warp.buffer.pc, now, context);
    }
    datapath.ready.add(bit(slot));
    if (schedulers_.serve_whole_sm()) {
        schedulers_.note_ready(slot, warp.marks(warp.buffer.pc));
    }
}

WARPSCOPE_INLINE void IssueStage::issue(unsigned slot, Datapath& datapath, Cycle now,
                                        SmContext& context) {
    WarpRecord& warp = datapath.warps[slot];
    const IssueInfo* instruction = warp.decoded + warp.buffer.pc;
    if (!instruction->is_plain || !is_plain_ || warp.buffer.pc + 1 == warp.reconvergence) {
        return issue_in_full(slot, datapath, context);
    }
    const LaunchLinks& launch = context.links[warp.tag];
    behind_ |= bit(slot);
    end_wait(slot, warp, launch, datapath, now);
    send_to_unit(slot, warp, *instruction, warp.unit, datapath, *launch.counters);
    start_operation(slot, warp, *instruction, warp.unit, datapath, now, *launch.counters);
    wake_up_.go_on(slot, warp, instruction + 1, datapath, now, context);
}

WARPSCOPE_INLINE void IssueStage::end_wait(unsigned slot, WarpRecord& warp,
                                           const LaunchLinks& launch, Datapath& datapath,
                                           Cycle now) {
    InstructionCounters& counters = launch.by_pc[warp.buffer.pc];
    datapath.ready.end_wait(slot, warp, datapath.execute.units()[warp.unit], now, counters);
    datapath.ready.forget(slot, warp.unit);
    warp.ledger.close_with_issue(now, counters);

    WarpStatus& status = datapath.warps.status(slot);
    warp.issued_lanes = status.active;
    ++status.issued;
    if (now - status.ready_since > launch.counters->longest_wait) [[unlikely]] {
        launch.counters->longest_wait = now - status.ready_since;
    }
}

WARPSCOPE_INLINE void IssueStage::issue_in_full(unsigned slot, Datapath& datapath,
                                                SmContext& context) {
    WarpRecord& warp = datapath.warps[slot];
    const LaunchLinks& launch = context.links[warp.tag];
    context.counters = launch.counters;
    context.released = 0;
    context.copies_in_flight = datapath.execute.has_copies_in_flight(slot);
    behind_ &= ~bit(slot);
    launch.core->step_at(slot, warp.buffer.pc, context);

    Pc pc = warp.buffer.pc;
    end_wait(slot, warp, launch, datapath, context.now);
    dispatch(slot, warp.unit, datapath, context);
    if (dual_issue_ && issue_second(slot, pc, datapath, context)) [[unlikely]] {
        ++pc;
    }
    if (compacts_ && compaction_.note_step(slot, pc, datapath, wake_up_, context)) [[unlikely]] {
        return;
    }
    const ReconvergenceStack& stack = launch.core->warp(slot).stack;
    if (warp.decoded[pc].is_branch && !stack.finished()) {
        return ControlUnit::resolve_branch(slot, pc, datapath, wake_up_, context);
    }
    if (warp.decoded[pc].stops_fetch) {
        if (control_.resolve(slot, pc, datapath, wake_up_, context)) {
            retire(slot, datapath.warps, context);
        }
        return;
    }
    if (stack.pc() == pc + 1) [[likely]] {
        datapath.note_stack(slot, stack);
    } else {  // It has switched to another side of a branch, whose code is not in the buffer.
        datapath.redirect(slot, stack);
    }
    wake_up_.go_on(slot, warp, warp.decoded + pc + 1, datapath, context.now, context);
}

inline void IssueStage::catch_up(const Datapath& datapath, SmContext& context) {
    for (const unsigned slot : SetBits(std::exchange(behind_, 0))) {
        const WarpRecord& warp = datapath.warps[slot];
        context.counters = context.links[warp.tag].counters;
        context.links[warp.tag].core->catch_up(slot, warp.buffer.pc, context);
    }
}

/// Sends an instruction that has taken effect to its unit, and reserves its destinations.
WARPSCOPE_INLINE void IssueStage::dispatch(unsigned slot, unsigned unit, Datapath& datapath,
                                           SmContext& context) {
    WarpRecord& warp = datapath.warps[slot];
    const Pc pc = warp.buffer.pc;
    const IssueInfo& instruction = warp.decoded[pc];
    send_to_unit(slot, warp, instruction, unit, datapath, *context.counters);
    if (schedulers_.serve_whole_sm()) [[unlikely]] {
        schedulers_.note_issue(slot, pc, datapath.warps, context.traffic);
    }
    if (is_queued(instruction.unit)) {
        return queue_access(slot, pc, unit, datapath, context);
    }
    datapath.note_product(instruction.unit, slot, pc, context);
    if (instruction.commits_copies && context.lanes != 0) [[unlikely]] {
        datapath.execute.copies(slot).commit();
    }
    start_operation(slot, warp, instruction, unit, datapath, context.now, *context.counters);
}

WARPSCOPE_INLINE void IssueStage::send_to_unit(unsigned slot, WarpRecord& warp,
                                               const IssueInfo& instruction, unsigned unit,
                                               Datapath& datapath, Counters& counters) {
    datapath.fetch.pop(slot, warp.buffer);
    ++counters.unit_instructions[static_cast<unsigned>(instruction.unit)];
    if (datapath.execute.units().is_shared(unit)) {
        const unsigned next = warp.scheduler + 1U;
        first_scheduler_ = next == datapath.warps.scheduler_count() ? 0 : next;
    }
}

/// For an instruction of fixed latency. Its unit is taken until the last operand has been read.
WARPSCOPE_INLINE void IssueStage::start_operation(unsigned slot, WarpRecord& warp,
                                                  const IssueInfo& instruction, unsigned unit,
                                                  Datapath& datapath, Cycle now,
                                                  Counters& counters) {
    const Cycle delay =
        datapath.execute.collect_operands(warp.scheduler, slot, instruction, now, counters);
    datapath.take_unit(unit, now, now + std::max<Cycle>(instruction.interval, delay + 1));
    warp.scoreboard.reserve(instruction, {now + delay + instruction.latency, Stall::Dependency});
}

WARPSCOPE_INLINE void IssueStage::queue_access(unsigned slot, Pc pc, unsigned unit,
                                               Datapath& datapath, SmContext& context) {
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
    const Stall reason = datapath.begin_access(slot, pc, context);
    LoadStoreUnit& load_store = datapath.execute.load_store();
    const std::uint32_t token = load_store.add_access();
    load_store.access_of(token) = {slot, pc, context.now, reason, warp.tag, instruction.address};
    datapath.execute.start_access(instruction.unit, token, context.links[warp.tag].code[pc],
                                  context);
    warp.scoreboard.reserve(instruction, {Scoreboard::kUnknown, reason});
    if (load_store.is_full(instruction.unit)) {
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
