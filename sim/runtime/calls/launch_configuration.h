// cudaLaunchConfig_t and its attributes.
#pragma once

#include "runtime/launch.h"

namespace warpscope::runtime {

/// Of cudaClusterSchedulingPolicy.
inline constexpr std::uint32_t kLastClusterPolicy = 2;

struct LaunchConfiguration {
    Dim3 grid;
    Dim3 block;
    Bytes shared_bytes;
    Word stream;
    Address attributes;
    unsigned attribute_count;
};

/// It has no arguments yet.
Launch configured_launch(Context& context, Address kernel, const LaunchConfiguration& given);

}  // namespace warpscope::runtime
