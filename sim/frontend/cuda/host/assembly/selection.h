// The form of step that carries out an instruction.
#pragma once

#include "cuda/host/step.h"

namespace warpscope::cuda {

/// Not for a phi, a Jump or a Branch.
Form select_form(const ir::Function& function, const ir::Instruction& instruction);

/// What a Branch asks of its arguments, in order to go one of its ways.
struct BranchTest {
    Form form;  ///< A Branch.
    ir::Value left = ir::kNone;
    ir::Value right = ir::kNone;
};
BranchTest select_test(const ir::Function& function, const ir::Instruction& branch, unsigned way);

}  // namespace warpscope::cuda
