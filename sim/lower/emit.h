// Register allocation, and the final instruction records.
#pragma once

#include "lower/ir.h"

namespace warpscope::ir {

/// Fills in the kernel's code, constants and register counts. Without `share_rows` every PTX
/// register keeps its own storage, so that the scoreboard sees only the dependences written.
void emit(const Function& function, bool share_rows, Kernel& kernel);

}  // namespace warpscope::ir
