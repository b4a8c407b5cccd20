// How a warp runs a shuffle, a vote, a match, a reduction or __syncwarp(): who takes part, and what
// is undefined. compute/collective.cpp gives the values.
#include <fmt/core.h>

#include <algorithm>

#include "functional/core.h"
#include "functional/diagnosis.h"
#include "functional/rendezvous.h"
#include "support/bits.h"

namespace warpscope {

void Core::run_collective(const Instruction& instruction, unsigned slot) {
    ReconvergenceStack& stack = warps_[slot].stack;
    const Registers registers = registers_of(slot);
    const LaneMask guard = registers.predicate(instruction.guard);
    const Pc pc = stack.pc();
    if (!instruction.unsynchronised && (!stack.below().empty() || (stack.active() & ~guard) != 0)) {
        const Row& members = members_of(instruction, registers);
        if (place_.sides_meet) {
            stack.join_waiting();
            LaneMask named = 0;
            for (const unsigned lane : SetBits(stack.active() & guard)) {
                named |= members[lane];
            }
            if ((named & stack.live() & ~(stack.active() & guard)) != 0) {
                return meet_other_sides(instruction, slot);
            }
        } else if (!stack.gather(Meeting::Collective, members[lowest_bit(stack.active())])) {
            return;
        }
    }
    exchange(instruction, slot, registers, stack.active() & guard);
    stack.jump(pc + 1);
}

void Core::meet_other_sides(const Instruction& instruction, unsigned slot) {
    ReconvergenceStack& stack = warps_[slot].stack;
    const Registers registers = registers_of(slot);
    const Pc pc = stack.pc();
    // A guard is a branch round one instruction.
    if (const LaneMask skipping = stack.active() & ~registers.predicate(instruction.guard)) {
        stack.diverge(skipping, pc + 1, pc + 1, pc);
    }
    Rendezvous rendezvous(image_->kernel.code, stack, registers);
    if (!rendezvous.gather()) {
        return;
    }
    if (rendezvous.absent() != 0 && !has_warned(pc)) {
        warn(slot, lowest_bit(stack.active()),
             fmt::format("the mask names lanes {:#010x}, which wait at a barrier or at another "
                         "kind of *_sync call. CUDA leaves this undefined, and a GPU may hang",
                         rendezvous.absent()));
    }
    const Registers joint = rendezvous.collect();
    exchange(rendezvous.joint_instruction(), slot, joint, stack.active() | rendezvous.partners());
    rendezvous.distribute(joint);
    stack.jump(pc + 1);
}

void Core::exchange(const Instruction& instruction, unsigned slot, const Registers& registers,
                    LaneMask lanes) {
    const Pc pc = warps_[slot].stack.pc();
    if (place_.check && !instruction.unsynchronised) {
        // Lanes that give different masks do not meet, even in one instruction.
        const Row& members = members_of(instruction, registers);
        for (LaneMask left = lanes; left != 0;) {
            const LaneMask mask = members[lowest_bit(left)];
            const LaneMask group =
                left & lanes_where([&](unsigned lane) { return members[lane] == mask; });
            checker_.on_meeting(*this, slot, group);
            left &= ~group;
        }
    }
    if (instruction.transposes) {
        require_whole_warp(slot, lanes);
    } else if (instruction.opcode == Opcode::Shfl && !has_warned(pc)) {
        if (const auto stray = find_stray_shuffle(instruction, registers, lanes)) {
            warn(slot, stray->lane,
                 stray->source == stray->lane
                     ? "this thread shuffles with a mask that leaves it out. CUDA leaves the "
                       "result undefined"
                     : fmt::format("the shuffle reads lane {}, which is outside the mask or takes "
                                   "no part. CUDA leaves the value undefined; here it is 0",
                                   stray->source));
        }
    }
    if (const ComputeHandler handler = find_compute_handler(image_->kernel.code[pc])) {
        handler(instruction, registers, lanes);
    }
}

void Core::require_whole_warp(unsigned slot, LaneMask lanes) const {
    if (lanes != kAllLanes) {
        const std::string& text = image_->kernel.sources[warps_[slot].stack.pc()].text;
        const std::size_t start = text[0] == '@' ? text.find(' ') + 1 : 0;
        throw KernelFault(
            fault_in_lane(*this, slot, lowest_bit(lanes),
                          fmt::format("{} needs all 32 lanes of a warp, and has {:#010x}",
                                      text.substr(start, text.find('.', start) - start), lanes)));
    }
}

void Core::note_meeting(unsigned slot, LaneMask lanes) {
    if (place_.check) {
        checker_.on_meeting(*this, slot, lanes);
    }
}

bool Core::has_warned(Pc pc) const {
    return std::ranges::find(warned_, pc) != warned_.end();
}

void Core::warn(unsigned slot, unsigned lane, const std::string& cause, Address address) {
    warned_.push_back(warps_[slot].stack.pc());
    const Fault described = fault_in_lane(*this, slot, lane, cause, address);
    warnings_.push_back({described.where, described.cause});
}

}  // namespace warpscope
