#include "runtime/launch_clusters.h"

#include <fmt/core.h>

#include "memory/clusters.h"
#include "runtime/properties.h"
#include "support/suggest.h"

namespace warpscope::runtime {
namespace {

constexpr Count kPortableClusterBlocks = 8;

[[noreturn]] void refuse_cluster(const Kernel& kernel, const std::string& cause) {
    throw Refusal{cudaErrorInvalidClusterSize,
                  fmt::format("{} {}", quote(kernel.source_name), cause)};
}

}  // namespace

ClusterChoices cluster_choices(const Context& context, const Kernel& kernel) {
    const auto found = context.kernels.clusters.find(&kernel);
    ClusterChoices choices =
        found == context.kernels.clusters.end() ? ClusterChoices() : found->second;
    choices.must_be_set = choices.must_be_set || kernel.needs_cluster;
    if (const std::optional<Dim3>& own = kernel.required_cluster) {
        choices.required = {own->x, own->y, own->z};
    }
    return choices;
}

std::optional<Dim3> cluster_for(const Context& context, const Kernel& kernel,
                                const std::optional<Dim3>& asked) {
    const ClusterChoices choices = cluster_choices(context, kernel);
    const auto [x, y, z] = choices.required;
    const std::optional<Dim3> required =
        (x | y | z) == 0 ? std::nullopt : std::optional(Dim3{x, y, z});
    if (required && asked && *required != *asked) {
        refuse_cluster(kernel, fmt::format("requires clusters of {} x {} x {} blocks", required->x,
                                           required->y, required->z));
    }
    const std::optional<Dim3> cluster = asked ? asked : required;
    if (!cluster && choices.must_be_set) {
        refuse_cluster(kernel, "needs a cluster's size, from cudaLaunchAttributeClusterDimension");
    }
    if (!cluster ||
        (!is_hopper_or_later(context.config) && !required && *cluster == Dim3{1, 1, 1})) {
        return std::nullopt;
    }
    if (cluster->volume() == 0) {
        refuse_cluster(kernel, "is given a cluster with a size of 0");
    }
    if (cluster->volume() > kPortableClusterBlocks && !choices.allows_non_portable) {
        refuse_cluster(kernel, fmt::format("is given a cluster of {} blocks, and more than 8 need "
                                           "cudaFuncAttributeNonPortableClusterSizeAllowed",
                                           cluster->volume()));
    }
    return cluster;
}

std::optional<Dim3> cluster_in_question(const Context& context, const Kernel& kernel, Dim3 grid,
                                        const std::optional<Dim3>& asked) {
    if (grid.volume() == 0) {
        throw Refusal{cudaErrorInvalidValue, "a question about clusters needs a grid"};
    }
    const std::optional<Dim3> cluster = cluster_for(context, kernel, asked);
    for (unsigned axis = 0; cluster && axis < 3; ++axis) {
        if (grid[axis] % (*cluster)[axis] != 0) {
            refuse_cluster(kernel, "is given a grid that is not a multiple of its cluster");
        }
    }
    if (const Count most = kernel.max_cluster_blocks;
        cluster && most != 0 && cluster->volume() > most) {
        refuse_cluster(kernel, fmt::format("has launch bounds of {} blocks to a cluster", most));
    }
    return cluster;
}

Count largest_cluster(const Context& context, const Kernel& kernel) {
    const Count allowed = cluster_choices(context, kernel).allows_non_portable
                              ? kMaxClusterBlocks
                              : kPortableClusterBlocks;
    return std::min<Count>(allowed, Clusters(context.config).sms_in(0));
}

/// A cluster's blocks lie on different SMs of one GPC.
Count resident_clusters(const GpuConfig& config, Count cluster_blocks, Count blocks_per_sm) {
    const Clusters chip(config);
    Count count = 0;
    for (unsigned gpc = 0; gpc < chip.gpcs(); ++gpc) {
        const Count sms = chip.sms_in(gpc);
        count += sms >= cluster_blocks ? sms * blocks_per_sm / cluster_blocks : 0;
    }
    return count;
}

}  // namespace warpscope::runtime
