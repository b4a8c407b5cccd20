// Causes that no one launch shows: many launches, and copies that need not be made.
#pragma once

#include <optional>

#include "analysis/causes.h"
#include "analysis/kernel_launches.h"

namespace warpscope {

/// `launches` are all those of one kernel, and take `cycles`.
std::optional<Cause> launch_overhead(const KernelLaunches& launches, double cycles, const Gpu& gpu);

/// Kernels that take turns in a loop share one overhead. It is left out while needless copies cost
/// more, since launches cannot be joined across those.
std::vector<Cause> with_overheads_joined(std::vector<Cause> causes);

/// Its cycles are of the whole run. A copy that has no line of its own gets `otherwise`.
std::optional<Cause> transfer_bound(const Gpu& gpu, const SourceLocation& otherwise);

}  // namespace warpscope
