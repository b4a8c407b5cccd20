// A launch that is written as in CUDA, for a file that has only kernels.
#pragma once

#include <string>
#include <string_view>

namespace warpscope::cli {

/// Stands where a workload file's name would.
inline constexpr const char* kWrittenLaunch = "--launch";

/// The text of the workload that means "scale<<<4, 256>>>(x: f32[1024] = iota, 1024)". The launch
/// is on its first line. Throws InputError.
std::string workload_for(std::string_view launch, const std::string& source);

}  // namespace warpscope::cli
