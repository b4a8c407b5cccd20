// Keeps wgmma's accumulators where they are. A copy of one would have to wait for its product.
#pragma once

#include "cuda/optimise/passes.h"

namespace warpscope::cuda {

/// The "+" operands of a function that has a wgmma, and none of any other. A constant that one
/// starts from is put in a register before the wgmma.fence that guards it.
std::vector<ir::Tie> tie_accumulators(const ir::Module& module, ir::Function& function);

}  // namespace warpscope::cuda
