// Tells whether an exact run has launches of the kind that sampled mode shortens.
#pragma once

#include "gpu/gpu.h"

namespace warpscope {

/// Judges by the latest launch, and those just before it.
bool sampling_would_help(const Gpu& gpu);

}  // namespace warpscope
