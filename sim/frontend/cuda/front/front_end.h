// Translation units to a module.
#pragma once

#include "cuda/epilogue.h"
#include "cuda/ir/ir.h"
#include "cuda/preprocess/preprocessor.h"

namespace warpscope::cuda {

/// The module has every kernel, every function of the source files, and whatever those need.
/// Throws CompileError.
ir::Module translate(Sources& sources, std::vector<Preprocessed> units, bool device_code,
                     const Epilogue& epilogue = {});

}  // namespace warpscope::cuda
