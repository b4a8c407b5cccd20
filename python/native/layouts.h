// How a kernel's parameters and the device's variables lie in memory, for NumPy to match.
#pragma once

#include "analysis/result_json.h"
#include "cuda/epilogue.h"

namespace warpscope::python {

/// Has `kernels` and `variables` by their symbols. warpscope/_layouts.py reads each layout.
Json layouts_of(cuda::Unit& unit);

}  // namespace warpscope::python
