// A GPU as cudaGetDeviceProperties and cudaDeviceGetAttribute describe it.
#pragma once

#include <optional>

#include "gpu/launch_limits.h"
#include "support/types.h"

namespace warpscope::runtime {

/// Programs have 64-bit sizes, even where the simulator has not.
namespace abi {
using size_t = std::uint64_t;
#include "cuda/library/cuda/properties.cuh"
}  // namespace abi

static_assert(sizeof(abi::cudaDeviceProp) == 1008 && sizeof(abi::cudaFuncAttributes) == 144);

/// It then has clusters and tensor maps.
inline bool is_hopper_or_later(const GpuConfig& config) {
    return config.chip.compute_capability >= 90;
}

/// What a block may use unless its kernel asks for more.
Bytes default_shared_bytes(const GpuConfig& config);

abi::cudaDeviceProp device_properties(const GpuConfig& config);
/// Nothing if CUDA has no such attribute.
std::optional<int> device_attribute(const GpuConfig& config, int number);

}  // namespace warpscope::runtime
