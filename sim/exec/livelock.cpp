#include "exec/livelock.h"

#include "base/bits.h"

namespace warpscope {
namespace {

/// Steps for a warp to settle into its loop, and then to go round it.
constexpr unsigned kSteps = 1024;

bool escapes_proof(const Instruction& instruction) {
    return instruction.opcode == Opcode::Barrier || instruction.special == Special::Clock ||
           instruction.special == Special::Clock64;
}

/// One step. False if the warp made progress that others might see, or that cannot be foreseen.
bool idles(Core& core, unsigned slot, DeviceMemory& memory, StepContext& context) {
    const ReconvergenceStack& stack = core.warp(slot).stack;
    if (stack.finished() || escapes_proof(core.image().kernel.code[stack.pc()])) {
        return false;
    }
    core.step(slot, context);
    return !core.commit(memory) && !context.wrote;
}

bool all_spin(const Core& original, DeviceMemory& memory) {
    Counters unused;
    unused.instructions.resize(original.image().kernel.code.size());
    StepContext context(memory, unused);
    Core core = original;
    const WarpMask running = core.resident() & ~core.at_barrier();
    for (const unsigned slot : SetBits(running)) {
        for (unsigned step = 0; step < kSteps; ++step) {
            if (!idles(core, slot, memory, context)) {
                return false;
            }
        }
    }
    const Core settled = core;
    for (const unsigned slot : SetBits(running)) {
        unsigned step = 0;
        do {
            if (++step > kSteps || !idles(core, slot, memory, context)) {
                return false;
            }
        } while (!core.same_warp_state(settled, slot));
    }
    return true;
}

}  // namespace

bool is_livelocked(std::span<const Core* const> cores, const DeviceMemory& memory) {
    DeviceMemory scratch = memory;
    try {
        for (const Core* core : cores) {
            if (core->resident() != 0 && !all_spin(*core, scratch)) {
                return false;
            }
        }
    } catch (const KernelFault&) {
        return false;  // The real run will meet it.
    }
    return true;
}

}  // namespace warpscope
