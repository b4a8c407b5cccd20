// Launches, kernels' attributes and occupancy.
#include <fmt/core.h>

#include "runtime/calls/launch_configuration.h"
#include "runtime/launch_clusters.h"
#include "runtime/properties.h"
#include "support/text.h"

namespace warpscope::runtime {
namespace {

template <bool kCooperative>
void launch_from_list(Context& context, Address kernel, Pointer<Dim3> grid, Pointer<Dim3> block,
                      Address arguments, Bytes shared_bytes, Word stream) {
    launch_kernel(
        context,
        with_arguments(context,
                       {kernel, grid.read(), block.read(), shared_bytes, stream, {}, kCooperative},
                       arguments));
}

void cudaLaunchKernelExC(Context& context, Pointer<LaunchConfiguration> configuration,
                         Address kernel, Address arguments) {
    const Launch launch = configured_launch(context, kernel, configuration.read());
    launch_kernel(context, with_arguments(context, launch, arguments));
}

void cudaFuncGetAttributes(Context& context, Pointer<abi::cudaFuncAttributes> result,
                           Address address) {
    const LoadedKernel kernel = kernel_at(context, address);
    const Kernel& code = kernel.code();
    const GpuConfig& config = context.config;
    std::uint32_t threads =
        code.max_threads != 0 ? code.max_threads : config.sm.max_threads_per_block;
    while (threads > kWarpSize && blocks_per_sm(context, code, threads, 0) == 0) {
        threads = (threads - 1) / kWarpSize * kWarpSize;
    }
    const std::uint32_t target = kernel.module->program->target;
    const std::map<const Kernel*, int>& carve_outs = context.kernels.carve_outs;
    const ClusterChoices clusters = cluster_choices(context, code);
    result.write(
        {.sharedSizeBytes = code.shared_bytes,
         .localSizeBytes = code.local_bytes,
         .maxThreadsPerBlock = static_cast<int>(threads),
         .numRegs = static_cast<int>(code.registers),
         .ptxVersion = static_cast<int>(target),
         .binaryVersion = static_cast<int>(std::max(config.chip.compute_capability, target)),
         .maxDynamicSharedSizeBytes = static_cast<int>(most_dynamic_shared_bytes(context, code)),
         .preferredShmemCarveout = carve_outs.contains(&code) ? carve_outs.at(&code) : -1,
         .clusterDimMustBeSet = clusters.must_be_set ? 1 : 0,
         .requiredClusterWidth = static_cast<int>(clusters.required[0]),
         .requiredClusterHeight = static_cast<int>(clusters.required[1]),
         .requiredClusterDepth = static_cast<int>(clusters.required[2]),
         .clusterSchedulingPolicyPreference = clusters.scheduling_policy,
         .nonPortableClusterSizeAllowed = clusters.allows_non_portable ? 1 : 0});
}

/// Returns false if it is no attribute of clusters, or not with this value.
bool set_cluster_attribute(Context& context, const Kernel& code, int attribute, int value) {
    enum : std::uint8_t { Width = 11, Height, Depth, NonPortable, Policy };
    const auto number = static_cast<std::uint32_t>(value);
    ClusterChoices& choices = context.kernels.clusters[&code];
    if (attribute >= Width && attribute <= Depth && value >= 0) {
        if (code.required_cluster) {
            throw Refusal{cudaErrorInvalidValue,
                          "this kernel's cluster was set when it was compiled"};
        }
        choices.required[static_cast<std::size_t>(attribute - Width)] = number;
    } else if (attribute == NonPortable && number <= 1) {
        choices.allows_non_portable = number != 0;
    } else if (attribute == Policy && number <= kLastClusterPolicy) {
        choices.scheduling_policy = value;
    } else {
        return false;
    }
    return true;
}

void cudaFuncSetAttribute(Context& context, Address address, int attribute, int value) {
    constexpr int kMaxDynamicSharedBytes = 8;
    constexpr int kPreferredCarveOut = 9;
    const Kernel& code = kernel_at(context, address).code();
    if (attribute == kMaxDynamicSharedBytes) {
        const Bytes limit = context.config.shared.max_bytes_per_block;
        if (value < 0 || static_cast<Bytes>(value) + code.shared_bytes > limit) {
            throw Refusal{cudaErrorInvalidValue,
                          fmt::format("a block has at most {} of shared memory on {}",
                                      counted(limit, "byte"), context.config.name)};
        }
        context.kernels.dynamic_shared_bytes[&code] = static_cast<Bytes>(value);
    } else if (attribute == kPreferredCarveOut && value >= -1 && value <= 100) {
        context.kernels.carve_outs[&code] = value;
    } else if (!set_cluster_attribute(context, code, attribute, value)) {
        throw Refusal{cudaErrorInvalidValue, "a kernel has no such attribute, or not this value"};
    }
}

void check_block_size(std::int64_t threads) {
    if (threads <= 0) {
        throw Refusal{cudaErrorInvalidValue, "a block needs at least one thread"};
    }
}

/// CUDA's header builds cudaOccupancyMaxPotentialBlockSize and its like on this.
void active_blocks(Context& context, Pointer<std::uint32_t> blocks, Address address, int threads,
                   Bytes shared_bytes) {
    const Kernel& code = kernel_at(context, address).code();
    check_block_size(threads);
    blocks.write(shared_bytes > most_dynamic_shared_bytes(context, code)
                     ? 0
                     : blocks_per_sm(context, code, static_cast<Word>(threads), shared_bytes));
}

void cudaOccupancyAvailableDynamicSMemPerBlock(Context& context, Pointer<Bytes> bytes,
                                               Address address, int blocks, int threads) {
    const Kernel& code = kernel_at(context, address).code();
    check_block_size(threads);
    Bytes most = 0;
    for (Bytes step = 1 << 20; step != 0; step /= 2) {
        const std::uint32_t fitting =
            blocks_per_sm(context, code, static_cast<Word>(threads), most + step);
        most += static_cast<int>(fitting) >= blocks ? step : 0;
    }
    bytes.write(std::min(most, most_dynamic_shared_bytes(context, code)));
}

/// For a question about clusters.
Count blocks_of_clusters_per_sm(const Context& context, const Kernel& code, const Launch& launch) {
    if (!is_hopper_or_later(context.config)) {
        throw Refusal{cudaErrorInvalidValue, "clusters need compute capability 9.0"};
    }
    check_block_size(static_cast<std::int64_t>(launch.block.volume()));
    return blocks_per_sm(context, code, launch.block.volume(), launch.shared_bytes);
}

void cudaOccupancyMaxActiveClusters(Context& context, Pointer<std::uint32_t> count, Address address,
                                    Pointer<LaunchConfiguration> configuration) {
    const Kernel& code = kernel_at(context, address).code();
    const Launch launch = configured_launch(context, address, configuration.read());
    const Count per_sm = blocks_of_clusters_per_sm(context, code, launch);
    const std::optional<Dim3> cluster =
        cluster_in_question(context, code, launch.grid, launch.cluster);
    if (!cluster) {
        throw Refusal{cudaErrorInvalidClusterSize, "this needs a cluster's size"};
    }
    count.write(
        static_cast<std::uint32_t>(resident_clusters(context.config, cluster->volume(), per_sm)));
}

void cudaOccupancyMaxPotentialClusterSize(Context& context, Pointer<std::uint32_t> blocks,
                                          Address address,
                                          Pointer<LaunchConfiguration> configuration) {
    const Kernel& code = kernel_at(context, address).code();
    const Launch launch = configured_launch(context, address, configuration.read());
    const bool fits = blocks_of_clusters_per_sm(context, code, launch) != 0;
    // CUDA's header says that this ignores the configuration's cluster, but an H100 checks it.
    if (launch.cluster || launch.grid.volume() == 0) {
        cluster_in_question(context, code, launch.grid, launch.cluster);
    }
    blocks.write(fits ? static_cast<std::uint32_t>(largest_cluster(context, code)) : 0);
}

}  // namespace

void add_kernel_calls(CallTable& table) {
    table.insert({{"cudaLaunchKernel", unpack<launch_from_list<false>>},
                  {"cudaLaunchCooperativeKernel", unpack<launch_from_list<true>>},
                  WARPSCOPE_CALL(cudaLaunchKernelExC),
                  WARPSCOPE_CALL(cudaFuncGetAttributes),
                  WARPSCOPE_CALL(cudaFuncSetAttribute),
                  {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", unpack<active_blocks>},
                  {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", unpack<active_blocks>},
                  WARPSCOPE_CALL(cudaOccupancyAvailableDynamicSMemPerBlock),
                  WARPSCOPE_CALL(cudaOccupancyMaxActiveClusters),
                  WARPSCOPE_CALL(cudaOccupancyMaxPotentialClusterSize)});
}

}  // namespace warpscope::runtime
