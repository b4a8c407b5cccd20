// What lies on the sides of a kernel's branches, and which values decide them.
#pragma once

#include <functional>
#include <vector>

#include "isa/program.h"

namespace warpscope {

/// A guarded exit counts as a branch.
constexpr bool is_conditional(const Instruction& instruction) {
    return instruction.opcode == Opcode::Jump ||
           ((instruction.opcode == Opcode::Branch || instruction.opcode == Opcode::Exit) &&
            instruction.guard.index != kAlways.index);
}

/// The instructions that the branch's sides run before they meet again, the nearest first. A branch
/// that decides whether a loop goes on is among its own.
std::vector<Pc> branch_region(const Kernel& kernel, Pc branch);

/// By PC, the branches that depend on the result of a `source`: through registers, through local
/// memory, or through what the sides of another such branch write.
std::vector<bool> dependent_branches(const Kernel& kernel,
                                     const std::function<bool(const Instruction&)>& is_source);

/// Whether a branch, or the address of an access, depends in those ways or through shared memory on
/// the result of a `source` or on one of the marked rows of the kernel's constants.
bool steers_kernel(const Kernel& kernel, const std::function<bool(const Instruction&)>& is_source,
                   std::vector<bool> constant_rows);

}  // namespace warpscope
