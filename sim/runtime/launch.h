// A kernel's launch, checked as CUDA checks it.
#pragma once

#include "runtime/context.h"

namespace warpscope::runtime {

struct Launch {
    Address kernel = 0;
    Dim3 grid;
    Dim3 block;
    Bytes shared_bytes = 0;
    Word stream = 0;
    /// Gives the bytes of the argument with this index and size.
    std::function<std::vector<std::byte>(std::size_t, Bytes)> argument = {};
    bool is_cooperative = false;
    std::optional<Dim3> cluster = {};  ///< That its attribute asks for.
};

/// These throw Refusal.
void launch_kernel(Context& context, const Launch& launch);
/// The two halves of that. The first checks the launch and reads its arguments.
KernelWork prepare_launch(Context& context, const Launch& launch);
void submit_launch(Context& context, KernelWork work, std::uint32_t stream);
/// `arguments` is a list of their addresses.
Launch with_arguments(Context& context, Launch launch, Address arguments);
LoadedKernel kernel_at(Context& context, Address address);

std::uint32_t blocks_per_sm(const Context& context, const Kernel& kernel, Word threads,
                            Bytes dynamic_shared_bytes);
Bytes most_dynamic_shared_bytes(const Context& context, const Kernel& kernel);

}  // namespace warpscope::runtime
