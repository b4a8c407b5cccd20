// The few calls of libcuda that we give, and the runtime's way to find them.
#include <algorithm>

#include "cuda/driver_calls.h"
#include "cuda/library/toolkit/driver_results.cuh"
#include "runtime/native/cudart/forward.h"

namespace warpscope::cudart {

using runtime::Status;

WARPSCOPE_FORWARD(cuTensorMapEncodeIm2col)
WARPSCOPE_FORWARD(cuTensorMapEncodeIm2colWide)
WARPSCOPE_FORWARD(cuTensorMapEncodeTiled)
WARPSCOPE_FORWARD(cuTensorMapReplaceAddress)

constexpr unsigned kDriverVersion = 13000;

extern "C" {

const char* cudaGetErrorString(std::uint32_t code);

Status cuInit(unsigned flags) {
    return flags == 0 ? runtime::cudaSuccess : runtime::cudaErrorInvalidValue;
}

Status cuDriverGetVersion(unsigned* version) {
    if (version == nullptr) {
        return runtime::cudaErrorInvalidValue;
    }
    *version = kDriverVersion;
    return runtime::cudaSuccess;
}

Status cuGetErrorName(std::uint32_t result, const char** text) {
    if (text == nullptr) {
        return runtime::cudaErrorInvalidValue;
    }
    switch (result) {
#define WARPSCOPE_RESULT(name, number) \
    case number: *text = #name; return runtime::cudaSuccess;
        WARPSCOPE_DRIVER_RESULTS(WARPSCOPE_RESULT)
#undef WARPSCOPE_RESULT
        default: *text = nullptr; return runtime::cudaErrorInvalidValue;
    }
}

Status cuGetErrorString(std::uint32_t result, const char** text) {
    const Status status = cuGetErrorName(result, text);
    if (status == runtime::cudaSuccess) {
        *text = cudaGetErrorString(result);
    }
    return status;
}

Status cudaGetDriverEntryPointByVersion(const char* name, Word* function, unsigned version,
                                        Word flags, unsigned* found) {
    struct EntryPoint {
        Word function;
        unsigned since;  ///< From cudaTypedefs.h.
    };
    const auto address = [](auto* call) { return reinterpret_cast<Word>(call); };
    const std::array<EntryPoint, cuda::kDriverCalls.size()> in_their_order = {
        {{address(cuDriverGetVersion), 2020},
         {address(cuGetErrorName), 6000},
         {address(cuGetErrorString), 6000},
         {address(cuInit), 2000},
         {address(cuTensorMapEncodeIm2col), 12000},
         {address(cuTensorMapEncodeIm2colWide), 12080},
         {address(cuTensorMapEncodeTiled), 12000},
         {address(cuTensorMapReplaceAddress), 12000}}};
    const auto index = static_cast<std::size_t>(
        std::ranges::find(cuda::kDriverCalls, std::string_view(name == nullptr ? "" : name)) -
        cuda::kDriverCalls.begin());
    const EntryPoint entry = index < in_their_order.size() ? in_their_order[index] : EntryPoint();
    return forward("__find_entry_point", {word_of(name), word_of(function), version, flags,
                                          word_of(found), entry.function, entry.since});
}

Status cudaGetDriverEntryPoint(const char* name, Word* function, Word flags, unsigned* found) {
    return cudaGetDriverEntryPointByVersion(name, function, kDriverVersion, flags, found);
}

[[gnu::alias("cudaGetDriverEntryPointByVersion")]] decltype(cudaGetDriverEntryPointByVersion)
    cudaGetDriverEntryPointByVersion_ptsz;
[[gnu::alias(
    "cudaGetDriverEntryPoint")]] decltype(cudaGetDriverEntryPoint) cudaGetDriverEntryPoint_ptsz;

}  // extern "C"

}  // namespace warpscope::cudart
