#include "runtime/launch.h"

#include <fmt/core.h>

#include "runtime/launch_clusters.h"
#include "runtime/properties.h"
#include "runtime/stream_capture.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope::runtime {
namespace {

std::optional<std::uint32_t> carve_out_of(const Context& context, const Kernel& kernel) {
    const auto chosen = context.kernels.carve_outs.find(&kernel);
    return chosen == context.kernels.carve_outs.end() || chosen->second < 0
               ? std::nullopt
               : std::optional(static_cast<std::uint32_t>(chosen->second));
}

void check_limits(const Context& context, const Kernel& kernel, const Launch& launch) {
    const auto start = [&] {
        return fmt::format("cannot launch {} on {}: ", quote(kernel.source_name),
                           context.config.name);
    };
    if (context.config.unit.tensor.count == 0 && !kernel.operand_lists.empty()) {
        throw InputError(context.host->where(),
                         start() + "it uses mma or wmma, so choose a GPU with tensor units");
    }
    const auto check_shape = [&](const char* name, Dim3 shape, Dim3 limit) {
        for (unsigned axis = 0; axis < 3; ++axis) {
            if (shape[axis] == 0 || shape[axis] > limit[axis]) {
                throw Refusal{cudaErrorInvalidConfiguration,
                              fmt::format("{}the {}'s {} size must be from 1 to {}, not {}",
                                          start(), name, "xyz"[axis], limit[axis], shape[axis])};
            }
        }
    };
    check_shape("grid", launch.grid, largest_grid(context.config));
    check_shape("block", launch.block, largest_block(context.config));
    if (const Bytes most = most_dynamic_shared_bytes(context, kernel); launch.shared_bytes > most) {
        throw Refusal{
            cudaErrorInvalidValue,
            fmt::format("{}it may have {} of dynamic shared memory, and not {}, unless "
                        "cudaFuncSetAttribute allows more",
                        start(), counted(most, "byte"), with_commas(launch.shared_bytes))};
    }
}

/// For a launch that is within those limits, and that the log refuses.
Status status_of_unfit(const Context& context, const Kernel& kernel, const LaunchRequest& request) {
    const Word threads = request.block.volume();
    if (threads > context.config.sm.max_threads_per_block) {
        return cudaErrorInvalidConfiguration;
    }
    if (blocks_per_sm(context, kernel, threads, request.dynamic_shared_bytes) == 0) {
        return cudaErrorLaunchOutOfResources;
    }
    const bool has_its_block = kernel.required_block.value_or(request.block) == request.block;
    return request.cluster && has_its_block ? cudaErrorInvalidClusterSize
                                            : cudaErrorInvalidConfiguration;
}

/// Its blocks wait for each other, so all must be resident at once.
void check_cooperative(const Context& context, const Kernel& kernel, const Launch& launch,
                       const std::optional<Dim3>& cluster) {
    const GpuConfig& config = context.config;
    if (device_properties(config).cooperativeLaunch == 0) {
        throw Refusal{cudaErrorNotSupported, "a cooperative launch needs compute capability 6.0"};
    }
    const Count per_sm = blocks_per_sm(context, kernel, launch.block.volume(), launch.shared_bytes);
    const Count together = cluster ? cluster->volume() : 1;
    const Count most = together * resident_clusters(config, together, per_sm);
    if (launch.grid.volume() > most) {
        throw Refusal{
            cudaErrorCooperativeLaunchTooLarge,
            fmt::format("cannot launch {} cooperatively: it has {}, and {} holds {} at once",
                        quote(kernel.source_name), counted(launch.grid.volume(), "block"),
                        config.name, with_commas(most))};
    }
}

/// Each meeting leaves the words ready for the next, so a stream's launches can share them.
Address grid_barrier(Context& context, std::uint32_t stream) {
    std::map<std::uint32_t, Allocation>& barriers = context.device.grid_barriers;
    if (!barriers.contains(stream)) {
        barriers.emplace(stream, context.log.allocate("grid barrier", 8));
    }
    return barriers.at(stream).address;
}

/// A kernel has no other way to be sure of seeing the host's stores, or of showing it its own.
bool can_signal(const Instruction& instruction) {
    return (instruction.ordered || instruction.scope == Scope::System) &&
           instruction.space != Space::Shared && instruction.space != Space::Local;
}

}  // namespace

LoadedKernel kernel_at(Context& context, Address address) {
    const std::optional<LoadedKernel> kernel = context.host->kernel_at(address);
    if (!kernel) {
        throw Refusal{cudaErrorInvalidResourceHandle, "this needs a __global__ function"};
    }
    if (kernel->code().unsupported) {
        throw InputError(*kernel->code().unsupported);
    }
    return *kernel;
}

std::uint32_t blocks_per_sm(const Context& context, const Kernel& kernel, Word threads,
                            Bytes dynamic_shared_bytes) {
    const GpuConfig& config = context.config;
    if (threads > config.sm.max_threads_per_block ||
        (kernel.max_threads != 0 && threads > kernel.max_threads)) {
        return 0;
    }
    return compute_occupancy(config,
                             {static_cast<std::uint32_t>(threads), kernel.registers,
                              kernel.shared_bytes + std::min<Bytes>(dynamic_shared_bytes, ~0U),
                              carve_out_of(context, kernel)})
        .blocks_per_sm;
}

Bytes most_dynamic_shared_bytes(const Context& context, const Kernel& kernel) {
    const std::map<const Kernel*, Bytes>& chosen = context.kernels.dynamic_shared_bytes;
    const Bytes allowed = default_shared_bytes(context.config);
    return chosen.contains(&kernel) ? chosen.at(&kernel)
                                    : allowed - std::min<Bytes>(allowed, kernel.shared_bytes);
}

Launch with_arguments(Context& context, Launch launch, Address arguments) {
    launch.argument = [&context, arguments](std::size_t index, Bytes bytes) {
        const Pointer<Address> place(*context.host,
                                     arguments == 0 ? 0 : arguments + index * sizeof(Address));
        return context.host->read({place.read(), bytes});
    };
    return launch;
}

KernelWork prepare_launch(Context& context, const Launch& launch) {
    const LoadedKernel kernel = kernel_at(context, launch.kernel);
    const Kernel& code = kernel.code();
    check_limits(context, code, launch);
    LaunchRequest request = {kernel.index,        launch.grid,
                             launch.block,        std::vector<std::byte>(code.parameter_bytes),
                             launch.shared_bytes, {}};
    request.carve_out_percent = carve_out_of(context, code);
    request.cluster = cluster_for(context, code, launch.cluster);
    for (std::size_t i = 0; i < code.parameters.size(); ++i) {
        std::ranges::copy(launch.argument(i, code.parameters[i].bytes),
                          request.parameters.data() + code.parameters[i].offset);
    }
    try {
        context.log.check_launch(code, request, {});
    } catch (const InputError& error) {
        throw Refusal{status_of_unfit(context, code, request), error.cause()};
    }
    if (launch.is_cooperative) {
        check_cooperative(context, code, launch, request.cluster);
    }
    return {kernel, std::move(request), context.host->where(), launch.is_cooperative,
            launch.cluster};
}

void launch_kernel(Context& context, const Launch& launch) {
    KernelWork work = prepare_launch(context, launch);
    const std::uint32_t stream = context.queue.stream(launch.stream);
    if (CapturePoint* point = capture_of(context, stream)) {
        return capture(context, *point, std::move(work));
    }
    submit_launch(context, std::move(work), stream);
}

void submit_launch(Context& context, KernelWork work, std::uint32_t stream) {
    const Kernel& code = work.kernel.code();
    context.buffers.send_changes();
    try {
        work.request.stream = stream;
        work.request.grid_barrier = work.is_cooperative ? grid_barrier(context, stream) : 0;
        context.log.launch(*work.kernel.module, std::move(work.request), work.where);
    } catch (const InputError& error) {
        throw Refusal{cudaErrorMemoryAllocation, error.cause()};
    }
    context.queue.note_added(stream);
    if (context.buffers.has_shared() && std::ranges::any_of(code.code, can_signal)) {
        context.queue.note_signalling_launch();
    }
    context.queue.tracer().note_exposure();
}

}  // namespace warpscope::runtime
