// The host's half of a module, as steps for the interpreter.
#pragma once

#include "cuda/host/executable.h"

namespace warpscope::cuda {

/// Optimises the module in place. It must have a main. Throws CompileError.
Executable assemble(ir::Module& module, Sources& sources);

}  // namespace warpscope::cuda
