// The parts of an SM that an instruction passes through. The issue stage drives them, or on the
// teaching core the out-of-order logic does.
#pragma once

#include <span>
#include <utility>

#include "sm/background_work.h"
#include "sm/execute_stage.h"
#include "sm/fetch_unit.h"
#include "sm/ready_warps.h"
#include "sm/warp_history.h"
#include "sm/warp_slots.h"
#include "support/prefetch.h"

namespace warpscope {

/// A stage is handed this as it ticks and keeps no pointer to it, so a copy of an SM stands alone.
struct Datapath {
    WarpSlots warps;
    FetchUnit fetch;
    ReadyWarps ready;
    ExecuteStage execute;
    WarpHistory history;
    BackgroundWork background;

    /// `config` must outlive this and its copies.
    Datapath(const GpuConfig& config, unsigned sm, bool check)
        : warps(config, sm, check), fetch(config), execute(config, sm), background(config) {}

    /// Returns the slots of the block's warps.
    WarpMask start_block(const SmLaunch& launch, std::uint64_t index, Cycle now,
                         Counters& counters);

    /// `cycle` must be the last one simulated.
    WarpState state_during(unsigned slot, Cycle cycle) const {
        WarpState state = warps[slot].ledger.during(cycle);
        state.launch =
            history.arrived(slot) > cycle ? warps[slot].earlier_launch : warps[slot].launch;
        return state.stall == Stall::Vacant ? WarpState{} : state;
    }

    /// The unit that the warp's instruction at `pc` would take.
    const BusyPeriods& unit_for(unsigned slot, Pc pc) const {
        return execute.units().of(warps[slot].scheduler, warps.decoded(slot, pc).unit);
    }

    /// The warp's next instruction will have its operands in that cycle.
    void expect_ready(unsigned slot, WarpRecord& warp, const IssueInfo& next, Cycle cycle) {
        const unsigned unit = warp.unit = execute.units().number_of(warp.scheduler, next.unit);
        ready.expect(slot, unit);
        warps.status(slot).ready_since = cycle;
    }

    /// After the warp's stack may have changed.
    void note_stack(unsigned slot, const ReconvergenceStack& stack) {
        warps[slot].reconvergence = stack.reconvergence();
        warps.status(slot).active = stack.active();
    }
    /// Fetch follows the stack, which has gone elsewhere.
    void redirect(unsigned slot, const ReconvergenceStack& stack) {
        fetch.redirect(slot, warps, stack.pc());
        note_stack(slot, stack);
    }

    void take_unit(unsigned number, Cycle now, Cycle until) {
        ready.take(number, now, until, execute.units(), warps);
    }

    /// The instruction at `pc` has just taken effect, and left traffic in the context. Returns
    /// what a warp that needs its result is waiting for.
    Stall begin_access(unsigned slot, Pc pc, const SmContext& context) {
        const Traffic& traffic = context.traffic;
        const IssueInfo& instruction = warps.decoded(slot, pc);
        history.note_access(slot, pc, traffic.conflicts != 0, context.now);
        if (instruction.moves_tile) {
            history.note_tile(slot, pc, context.now);
        }
        WarpStatus& status = warps.status(slot);
        ++status.pending_accesses;
        status.lines = traffic.line_count != 0 ? traffic.line_count : status.lines;
        return access_reason(instruction.unit, traffic);
    }

    void note_divergence(unsigned slot, SmContext& context) {
        if (std::exchange(context.diverged, false)) {
            history.note_divergence(slot, context.now);
        }
    }

    /// An instruction for `unit` has just taken effect.
    void note_product(Unit unit, unsigned slot, Pc pc, const SmContext& context) {
        if (unit == Unit::Tensor && context.lanes != 0) {
            history.note_product(slot, pc, context.now);
        }
    }

    // These ask the host for what the SM keeps for a warp, for what that leads to, and for the
    // registers of its next instruction.
    void prefetch_records(unsigned slot) const {
        prefetch(&warps[slot]);
        prefetch(&warps.statuses()[slot]);
        history.prefetch(slot);
    }
    void prefetch_state(unsigned slot, const SmContext& context) const {
        warps[slot].scoreboard.prefetch();
        context.links[warps[slot].tag].core->prefetch(slot);
        if (!warps[slot].buffer.empty()) {  // One that has exited has no next instruction.
            prefetch_operands(slot, context);
        }
    }
    void prefetch_operands(unsigned slot, const SmContext& context) const {
        const WarpRecord& warp = warps[slot];
        const LaunchLinks& launch = context.links[warp.tag];
        for (const std::uint16_t row : warp.decoded[warp.buffer.pc].first_rows) {
            prefetch(launch.rows + slot * launch.rows_per_warp + row);
        }
    }

    /// Beyond its own size.
    Bytes footprint() const;
    /// `running` has the GPU's launches, by tag.
    void archive(Archive& keep, std::span<const SmLaunch> running);
};

}  // namespace warpscope
