// What bar and barrier do.
#include <fmt/core.h>

#include "functional/core.h"
#include "functional/diagnosis.h"
#include "support/bits.h"

namespace warpscope {

void Core::arrive(const Instruction& instruction, unsigned slot, LaneMask lanes,
                  StepContext& context) {
    const Registers registers = registers_of(slot);
    const unsigned lane = lowest_bit(lanes);
    const auto refuse = [&](const std::string& cause) {
        return KernelFault(fault_in_lane(*this, slot, lane, cause));
    };
    const std::uint64_t id = registers.read_lane(instruction.sources[0], lane);
    if (id >= kBarriersPerBlock) {
        throw refuse(fmt::format("there is no barrier {}; they are numbered 0 to 15", id));
    }
    Block& block = blocks_[warps_[slot].block];
    Barrier& barrier = block.barriers[static_cast<std::size_t>(id)];
    block.barriers_used = std::max(block.barriers_used, id + 1);
    if (instruction.sources[1].present()) {
        const std::uint64_t threads = registers.read_lane(instruction.sources[1], lane);
        if (threads == 0 || threads % kWarpSize != 0 || threads / kWarpSize > kMaxWarpsPerSm) {
            throw refuse(
                fmt::format("a barrier's count must be a multiple of 32 from 32 to 2048, "
                            "not {}",
                            threads));
        }
        const auto warps = static_cast<std::uint16_t>(threads / kWarpSize);
        barrier.expected = warps == image_->warps_per_block ? 0 : warps;
    }
    if (instruction.sources[2].present()) {
        barrier.voters += count_bits(lanes);
        barrier.ayes += count_bits(lanes & registers.predicate(instruction.sources[2]));
    }
    if (place_.check && !instruction.sources[1].present()) {
        Checker::on_arrival(*this, slot, lanes, barrier.waiting);
    }
    ++barrier.arrived;
    if (instruction.mode == Mode::Arrive) {
        if (place_.check) {
            checker_.on_passing(*this, slot, static_cast<unsigned>(id));
        }
        barrier.passed |= bit(slot);
        warps_[slot].stack.leave_barrier();
    } else {
        barrier.waiting |= bit(slot);
        at_barrier_ |= bit(slot);
    }
    settle_barriers(block, context);
}

void Core::settle_barriers(Block& block, StepContext& context) {
    for (Barrier& barrier :
         std::span(block.barriers).first(static_cast<std::size_t>(block.barriers_used))) {
        if (barrier.arrived > 0 && barrier.arrived >= barrier.needed(block.live)) {
            release(barrier, context);
        }
    }
    if (block.live != 0 && (block.live & ~at_barrier_) == 0 &&
        (block.awaiting_cluster | block.awaiting_compactor) == 0) {
        throw KernelFault(barrier_deadlock(*this, block.live));
    }
}

void Core::release(Barrier& barrier, StepContext& context) {
    if (place_.check && barrier.waiting != 0) {
        const auto id = &barrier - block_of(lowest_bit(barrier.waiting)).barriers.data();
        checker_.on_release(*this, static_cast<unsigned>(id), barrier.waiting,
                            barrier.expected == 0);
    }
    for (const unsigned slot : SetBits(barrier.waiting)) {
        ReconvergenceStack& stack = warps_[slot].stack;
        const Instruction& instruction = image_->kernel.code[stack.pc()];
        const Registers registers = registers_of(slot);
        const LaneMask lanes = stack.active() & registers.predicate(instruction.guard);
        const Operand result = instruction.destinations[0];
        if (instruction.mode == Mode::Popc) {
            for (const unsigned lane : SetBits(lanes)) {
                registers.write_lane(result, lane, barrier.ayes);
            }
        } else if (result.present()) {
            const bool carried =
                instruction.mode == Mode::And ? barrier.ayes == barrier.voters : barrier.ayes > 0;
            registers.set_predicate(result, carried ? kAllLanes : 0, lanes);
        }
        stack.leave_barrier();
    }
    at_barrier_ &= ~barrier.waiting;
    context.released |= barrier.waiting;
    barrier = {};
}

}  // namespace warpscope
