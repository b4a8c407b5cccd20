// The control unit: how long a warp waits after a branch, a barrier, a fence, a wait for copies or
// its exit. The functional core counts a barrier's arrivals, and says whom it releases.
#pragma once

#include <algorithm>

#include "sm/datapath.h"
#include "sm/wake_up_logic.h"

namespace warpscope {

class ControlUnit {
public:
    explicit ControlUnit(const GpuConfig& config)
        : barrier_cycles_(config.unit.barrier_cycles),
          arrival_cycles_(config.unit.arrival_cycles) {}

    /// The warp has just issued the branch at `pc`.
    static void resolve_branch(unsigned slot, Pc pc, Datapath& datapath, WakeUpLogic& wake_up,
                               SmContext& context) {
        WarpRecord& warp = datapath.warps[slot];
        datapath.note_divergence(slot, context);
        warp.ledger.set(Stall::Branch, pc);
        wake_up.wake_at(slot, context.now + warp.decoded[pc].latency);
    }

    /// For any other instruction that fetch cannot see past. Returns whether the warp can retire.
    [[nodiscard]] bool resolve(unsigned slot, Pc pc, Datapath& datapath, WakeUpLogic& wake_up,
                               SmContext& context) {
        WarpSlots& warps = datapath.warps;
        const LaunchLinks& launch = context.links[warps[slot].tag];
        const Instruction& instruction = launch.code[pc];
        if (instruction.traits().has(OpcodeTraits::kBackground)) [[unlikely]] {
            datapath.background.issue(slot, pc, datapath, wake_up, context);
            return false;
        }
        const CopyGroups& copies = datapath.execute.copies(slot);
        const Cycle resolved = context.now + warps.decoded(slot, pc).latency;
        const bool finished = launch.core->warp(slot).stack.finished();
        const bool accesses_pending = warps.status(slot).pending_accesses > 0;
        const bool waits_for_copies = instruction.opcode == Opcode::CopyWait && context.lanes != 0;
        datapath.note_divergence(slot, context);

        Stall stall = waits_for_copies ? Stall::AsyncCopy : Stall::Branch;
        if (finished) {
            stall = Stall::Drain;
            warps.note_exit(slot, context.now);
        } else if (((launch.core->at_barrier() | context.released) & bit(slot)) != 0) {
            stall = Stall::Barrier;
        } else if (accesses_pending && instruction.opcode == Opcode::Fence &&
                   instruction.mode != Mode::Proxy) {
            stall = Stall::Fence;
            at_fence_ |= bit(slot);
        } else if (!waits_for_copies) {
            wake_up.wake_at(slot, resolved);
        } else if (copies.within(instruction.offset)) {
            wake_up.wake_at(slot, std::max(resolved, copies.landed_at()));
        } else {
            awaiting_copies_ |= bit(slot);
        }
        warps.enter(slot, stall, pc, context.now + 1, context);
        if (instruction.opcode == Opcode::Barrier) {
            counted_at_ = std::max(counted_at_, context.now) + arrival_cycles_;
        }
        release(context.released, resolved, wake_up);
        return finished && !accesses_pending;
    }

    /// Wakes the warps that a barrier has let go.
    void release(WarpMask warps, Cycle earliest, WakeUpLogic& wake_up) const {
        for (const unsigned slot : SetBits(warps)) {
            wake_up.wake_at(slot, std::max(earliest, counted_at_ + barrier_cycles_));
        }
    }

    /// One of the warp's asynchronous copies has landed.
    void note_copy(unsigned slot, Datapath& datapath, WakeUpLogic& wake_up, Cycle now) {
        const WarpSlots& warps = datapath.warps;
        const CopyGroups& copies = datapath.execute.copies(slot);
        if ((awaiting_copies_ & bit(slot)) != 0 &&
            copies.within(warps.code(slot, warps[slot].ledger.pc()).offset)) {
            awaiting_copies_ &= ~bit(slot);
            wake_up.wake_at(slot, std::max(copies.landed_at(), now + 1));
        }
    }

    /// The last of the warp's accesses has completed.
    void note_drained(unsigned slot, WakeUpLogic& wake_up, Cycle now) {
        if ((at_fence_ & bit(slot)) != 0) {
            at_fence_ &= ~bit(slot);
            wake_up.wake_at(slot, now + 1);
        }
    }

    void archive(auto& keep) { keep(counted_at_, at_fence_, awaiting_copies_); }

private:
    Cycle barrier_cycles_;
    Cycle arrival_cycles_;
    Cycle counted_at_ = 0;  ///< The latest arrival at any barrier.
    WarpMask at_fence_ = 0;
    WarpMask awaiting_copies_ = 0;
};

}  // namespace warpscope
