// A kernel's syntax tree to machine operations, one for each instruction, with calls inlined.
#pragma once

#include "lower/storage.h"

namespace warpscope {

/// Also lays out the kernel's parameters and memory, and adds what it reads to `instructions`.
/// Throws InputError or ir::Unsupported.
ir::Function translate(const ptx::Module& module, const ptx::Function& entry,
                       ModuleStorage& globals, Kernel& kernel, std::size_t& instructions);

}  // namespace warpscope
