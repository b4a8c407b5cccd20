// Whether what a view shows is doing anything, so that play can pass over the rest.
#pragma once

#include "gpu/gpu.h"
#include "viewer/protocol/search.h"

namespace warpscope {

/// In the last cycle simulated. `slots` are the selected warps of the SM. An access is lively only
/// as it issues, since the window knows how long it lasts.
bool is_lively(const Gpu& gpu, Subject subject, unsigned sm, WarpMask slots, unsigned slice);

}  // namespace warpscope
