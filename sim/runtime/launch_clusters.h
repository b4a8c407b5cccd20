// The clusters that a kernel may be launched in, and how many of them a GPU holds.
#pragma once

#include "runtime/context.h"

namespace warpscope::runtime {

ClusterChoices cluster_choices(const Context& context, const Kernel& kernel);
/// The cluster of a launch that asks for this one, or for none. Throws Refusal.
std::optional<Dim3> cluster_for(const Context& context, const Kernel& kernel,
                                const std::optional<Dim3>& asked);
/// Likewise for the occupancy calls, which also hold it to the grid and the launch bounds.
std::optional<Dim3> cluster_in_question(const Context& context, const Kernel& kernel, Dim3 grid,
                                        const std::optional<Dim3>& asked);

/// In blocks. As on an H100, the kernel's own cluster and its launch bounds play no part.
Count largest_cluster(const Context& context, const Kernel& kernel);
Count resident_clusters(const GpuConfig& config, Count cluster_blocks, Count blocks_per_sm);

}  // namespace warpscope::runtime
