// A proof that a kernel will never finish, so that a spin need not run until the default limit.
#pragma once

#include <span>

#include "functional/core.h"

namespace warpscope {

/// True if, run on a copy, every warp either stays at a barrier or comes back to an earlier state,
/// and none changes memory. No order of the warps could then lead anywhere else. The cores must
/// have nothing to commit. `frozen` may give, for each core, warps that are taken never to run.
bool is_livelocked(std::span<const Core* const> cores, const DeviceMemory& memory,
                   std::span<const WarpMask> frozen = {});

/// Whether each warp that is not at a barrier has tested an mbarrier in vain so often in a row,
/// with no signal on its way. That is no proof: a warp may give up after some time.
bool all_await_mbarriers(std::span<const Core* const> cores, std::uint32_t failures);

}  // namespace warpscope
