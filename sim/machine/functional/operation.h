// How a core runs one instruction of a launch, decided once for all its warps.
#pragma once

#include "functional/compute/compute.h"

namespace warpscope {

class Core;
struct InstructionCounters;
struct LaunchImage;
struct StepContext;

struct Operation {
    /// Runs the instruction in all 32 lanes, if it is of the usual kind. Otherwise it returns false
    /// and has had no effect. It never faults.
    using Shortcut = bool (*)(Core&, unsigned slot, const Operation&, const Registers&,
                              StepContext&, InstructionCounters&);

    const Instruction* instruction = nullptr;
    ComputeHandler compute = nullptr;  ///< As `plain_compute_handler` gives it.
    Shortcut shortcut = nullptr;
    /// The part of shared memory that an access must stay within.
    std::uint32_t first_byte = 0;
    std::uint32_t end_byte : 31 = 0;
    std::uint32_t is_straight : 1 = 0;  ///< It has no guard, and computes or has a shortcut.
};

/// Null unless the instruction computes on its warp's registers, and waits for no other lanes.
inline ComputeHandler plain_compute_handler(const Instruction& instruction) {
    return instruction.traits().has(OpcodeTraits::kMeets) ? nullptr
                                                          : find_compute_handler(instruction);
}

Operation operation_at(const LaunchImage& image, Pc pc);

}  // namespace warpscope
