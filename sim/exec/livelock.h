// A proof that a kernel will never finish, so that a spin need not run until the default limit.
#pragma once

#include <span>

#include "exec/core.h"

namespace warpscope {

/// True if every warp either waits at a barrier or, run alone, comes back to an earlier state
/// without writing memory or reaching a barrier. No warp can then change what another sees. The
/// cores must have nothing to commit.
bool is_livelocked(std::span<const Core* const> cores, const DeviceMemory& memory);

}  // namespace warpscope
