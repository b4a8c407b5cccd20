// What ptxas does to PTX that matters for timing. None of it changes a value.
#pragma once

#include "lower/ir.h"

namespace warpscope::ir {

/// Turns parameters, launch sizes and other constants into operands, and drops unused results.
void fold_constants(Function& function, const Kernel& kernel);

/// Reorders each basic block so that loads start early and their latencies overlap.
void hoist_loads(Function& function);

/// Gives both sides of a move one register wherever their values never conflict.
void coalesce_moves(Function& function);

}  // namespace warpscope::ir
