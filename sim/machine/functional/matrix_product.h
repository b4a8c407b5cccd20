// What mma and wmma.mma do.
#pragma once

#include "functional/registers.h"
#include "isa/fragments.h"
#include "isa/program.h"
#include "isa/shared_tiles.h"

namespace warpscope {

/// The sources are the fragments of A, B and C, one after another.
void multiply_matrices(const Instruction& instruction, const OperandList& operands,
                       const Registers& registers);

/// The offsets of the 16-byte chunks of shared memory that a wgmma reads: 32 for each warp's rows
/// of A unless that is in registers, and then B's.
std::vector<std::uint32_t> factor_chunks(const Instruction& instruction,
                                         std::span<const Registers> warps);
void multiply_in_warpgroup(const Instruction& instruction, const OperandList& operands,
                           std::span<const Registers> warps, const std::byte* shared,
                           std::span<const std::uint32_t> chunks);

}  // namespace warpscope
