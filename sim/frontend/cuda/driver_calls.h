// The calls of NVIDIA's driver that a binary from nvcc may link.
#pragma once

#include <array>
#include <string_view>

namespace warpscope::cuda {

/// Libraries name the two for im2col without calling them, so only a call of those is refused.
inline constexpr auto kDriverCalls = std::to_array<std::string_view>(
    {"cuDriverGetVersion", "cuGetErrorName", "cuGetErrorString", "cuInit",
     "cuTensorMapEncodeIm2col", "cuTensorMapEncodeIm2colWide", "cuTensorMapEncodeTiled",
     "cuTensorMapReplaceAddress"});

/// As cuInit is, and cudaMalloc and cuserid are not.
constexpr bool is_drivers_name(std::string_view name) {
    return name.starts_with("cu") && name.size() > 2 && name[2] >= 'A' && name[2] <= 'Z';
}

}  // namespace warpscope::cuda
