// Reads the matrices of one product, or the tile of one ldmatrix or stmatrix, as it takes effect.
#pragma once

#include "gpu/gpu.h"
#include "viewer/protocol/fragments.h"

namespace warpscope {

/// `gpu` must be paused in the cycle in which the warp issues the instruction at `pc`, or for a
/// wgmma in which the last of its warpgroup does.
ProductReport inspect_matrices(const Gpu& gpu, unsigned sm, unsigned slot, Pc pc);

}  // namespace warpscope
