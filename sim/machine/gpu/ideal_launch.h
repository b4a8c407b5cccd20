// A launch with one cost taken away.
#pragma once

#include "gpu/command_log.h"
#include "reports/what_if.h"

namespace warpscope {

/// Whether it runs other threads than the real launch, and so cannot be trusted with the values.
bool has_other_threads(const WhatIf& what_if);

/// What a thread would need if nothing were spilled.
std::uint32_t unspilled_registers(const Kernel& kernel, std::uint32_t registers,
                                  const GpuConfig& config);

/// By PC: the accesses to arrays in local memory, and what does nothing but find their addresses.
std::vector<bool> local_array_code(const Kernel& kernel);

/// The stores that follow in straight code. With two or more, the loop has been unrolled.
unsigned stores_after(const Kernel& kernel, Pc pc);

/// A shape that the GPU would refuse is left as it was.
LaunchCommand ideal_launch(const LaunchCommand& launch, const WhatIf& what_if,
                           const GpuConfig& config);

}  // namespace warpscope
