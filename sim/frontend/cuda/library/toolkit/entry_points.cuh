// How the runtime finds the driver's calls.
enum { cudaEnableDefault, cudaEnableLegacyStream, cudaEnablePerThreadDefaultStream };
enum cudaDriverEntryPointQueryResult {
    cudaDriverEntryPointSuccess,
    cudaDriverEntryPointSymbolNotFound,
    cudaDriverEntryPointVersionNotSufficent
};

__host__ cudaError_t __find_entry_point(const char* name, void** result, unsigned version,
                                        unsigned long long flags,
                                        cudaDriverEntryPointQueryResult* outcome, void* function,
                                        unsigned since);

__host__ cudaError_t cudaGetDriverEntryPointByVersion(
    const char* name, void** result, unsigned version, unsigned long long flags,
    cudaDriverEntryPointQueryResult* outcome = nullptr) {
    void* function = nullptr;
    unsigned since = 0;
#define __ENTRY_POINT(call, first) \
    if (name && !strcmp(name, #call)) function = (void*)call, since = first
    __ENTRY_POINT(cuInit, 2000);
    __ENTRY_POINT(cuDriverGetVersion, 2020);
    __ENTRY_POINT(cuGetErrorName, 6000);
    __ENTRY_POINT(cuGetErrorString, 6000);
    __ENTRY_POINT(cuTensorMapEncodeTiled, 12000);
    __ENTRY_POINT(cuTensorMapReplaceAddress, 12000);
    return __find_entry_point(name, result, version, flags, outcome, function, since);
}
__host__ cudaError_t cudaGetDriverEntryPoint(const char* name, void** result,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* outcome = nullptr) {
    return cudaGetDriverEntryPointByVersion(name, result, CUDA_VERSION, flags, outcome);
}

typedef decltype(&cuTensorMapEncodeTiled) PFN_cuTensorMapEncodeTiled_v12000;
typedef decltype(&cuTensorMapReplaceAddress) PFN_cuTensorMapReplaceAddress_v12000;
typedef decltype(&cuGetErrorName) PFN_cuGetErrorName_v6000, PFN_cuGetErrorString_v6000;
