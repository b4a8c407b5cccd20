// Causes that no one launch shows: many launches, and copies that need not be made.
#pragma once

#include <optional>
#include <span>

#include "analysis/causes.h"

namespace warpscope {

/// `launches` are all those of one kernel, and take `cycles`.
std::optional<Cause> launch_overhead(std::span<const LaunchResult* const> launches, double cycles,
                                     const Gpu& gpu);

/// Its cycles are of the whole run. A copy that has no line of its own gets `otherwise`.
std::optional<Cause> transfer_bound(const Gpu& gpu, const SourceLocation& otherwise);

}  // namespace warpscope
