#include "cuda/way_round.h"

#include <algorithm>
#include <initializer_list>

#include "cuda/driver_calls.h"
#include "support/text.h"

namespace warpscope::cuda {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

/// As cudaMalloc is of "cuda", and cuda_fp8 is not.
bool is_call_of(std::string_view name, std::string_view api) {
    return name.starts_with(api) && name.size() > api.size() && name[api.size()] >= 'A' &&
           name[api.size()] <= 'Z';
}

}  // namespace

bool needs_driver(std::string_view name) {
    // cuComplex.h and cuRAND's device half are all in headers.
    if (starts_with_any(name, {"curand_", "curandState", "cuComplex", "cuFloatC", "cuDoubleC",
                               "cuCa", "cuCd", "cuCf", "cuCi", "cuCm", "cuConj", "cuCr", "cuCs"})) {
        return false;
    }
    return (is_drivers_name(name) && std::ranges::count(kDriverCalls, name) == 0) ||
           starts_with_any(to_lower(name.substr(name.starts_with("lib") ? 3 : 0)),
                           {"cublas", "cudnn", "cufft", "cupti", "curand", "cusolver", "cusparse",
                            "cutensor", "nccl", "npp", "nvjpeg", "nvml", "nvidia-ml", "nvrtc"});
}

std::string way_round(std::string_view refused) {
    const bool is_in_quotes = refused.starts_with('"');
    const std::string_view name =
        refused.substr(starts_with_any(refused, {"'", "\"", "<"}) ? 1 : 0);
    if (needs_driver(name)) {
        return ". NVIDIA's own needs a real GPU, so building with nvcc would not help";
    }
    // A program from nvcc has the same runtime, and CUDA 13 has no texture references.
    const bool is_runtime = is_call_of(name, "cuda") || name == "texture'" || name == "surface'";
    const bool is_torch = starts_with_any(name, {"torch/", "ATen/", "c10/", "pybind11/"});
    // nvcc would not find a header of the user's own either.
    const bool is_users = is_in_quotes && !starts_with_any(name, {"thrust/", "cub/", "cuda"});
    return is_runtime || is_torch || is_users ? "" : std::string(". ") + kWayRound;
}

}  // namespace warpscope::cuda
