// The one device, its limits, and kernels' attributes.
#include "cuda/properties.cuh"

#define __ATTRIBUTE_VALUE(name, number, field) name = number,
enum cudaDeviceAttr { WARPSCOPE_ATTRIBUTES(__ATTRIBUTE_VALUE) };
enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};
enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte
};
enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout,
    cudaFuncAttributeClusterDimMustBeSet,
    cudaFuncAttributeRequiredClusterWidth,
    cudaFuncAttributeRequiredClusterHeight,
    cudaFuncAttributeRequiredClusterDepth,
    cudaFuncAttributeNonPortableClusterSizeAllowed,
    cudaFuncAttributeClusterSchedulingPolicyPreference
};
enum { cudaOccupancyDefault, cudaOccupancyDisableCachingOverride };
enum cudaLimit {
    cudaLimitStackSize,
    cudaLimitPrintfFifoSize,
    cudaLimitMallocHeapSize,
    cudaLimitDevRuntimeSyncDepth,
    cudaLimitDevRuntimePendingLaunchCount,
    cudaLimitMaxL2FetchGranularity,
    cudaLimitPersistingL2CacheSize
};
enum {
    cudaDeviceScheduleAuto,
    cudaDeviceScheduleSpin,
    cudaDeviceScheduleYield,
    cudaDeviceScheduleBlockingSync = 4,
    cudaDeviceBlockingSync = 4,
    cudaDeviceScheduleMask = 7,
    cudaDeviceMapHost = 8,
    cudaDeviceLmemResizeToMax = 16,
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1,
    cudaSharedmemCarveoutMaxShared = 100
};

__host__ cudaError_t cudaSetDevice(int device);
__host__ cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
__host__ cudaError_t cudaGetDevice(int* device);
__host__ cudaError_t cudaGetDeviceCount(int* count);
__host__ cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
__host__ cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
__host__ cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
__host__ cudaError_t cudaDeviceDisablePeerAccess(int peer);
__host__ cudaError_t cudaDriverGetVersion(int* version);
__host__ cudaError_t cudaRuntimeGetVersion(int* version);
__host__ cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
__host__ cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
__host__ cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device);
__host__ cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
__host__ cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
__host__ cudaError_t cudaSetDeviceFlags(unsigned flags);
__host__ cudaError_t cudaGetDeviceFlags(unsigned* flags);
__host__ cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference);
__host__ cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference);
__host__ cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks);
__host__ cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks);
__host__ cudaError_t cudaDeviceReset();
__host__ cudaError_t cudaProfilerStart();
__host__ cudaError_t cudaProfilerStop();
__host__ cudaError_t cudaThreadExit() {
    return cudaDeviceReset();
}

__host__ cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);
__host__ cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute,
                                          int value);
__host__ cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference);
__host__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                                   int threads,
                                                                   size_t shared_bytes);
__host__ cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel,
                                                               int blocks, int threads);

template <class T>
__host__ cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T kernel) {
    return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class T>
__host__ cudaError_t cudaFuncSetAttribute(T kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class T>
__host__ cudaError_t cudaFuncSetCacheConfig(T kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
template <class T>
__host__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel,
                                                                   int threads,
                                                                   size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads,
                                                         shared_bytes);
}
template <class T>
__host__ cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, T kernel, int blocks,
                                                               int threads) {
    return cudaOccupancyAvailableDynamicSMemPerBlock(bytes, (const void*)kernel, blocks, threads);
}
template <class T>
__host__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T kernel,
                                                                            int threads,
                                                                            size_t shared_bytes,
                                                                            unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
__host__ cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig banks);
template <class T>
__host__ cudaError_t cudaFuncSetSharedMemConfig(T kernel, cudaSharedMemConfig banks) {
    return cudaFuncSetSharedMemConfig((const void*)kernel, banks);
}

// The largest of the sizes that fill an SM best. In CUDA too, this is in a header.
template <class T>
__host__ cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, T kernel,
                                                        size_t shared_bytes = 0, int limit = 0) {
    cudaFuncAttributes attributes;
    if (const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
    int best = *grid = *block = 0, blocks, sms;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    const int most = attributes.maxThreadsPerBlock;
    for (int threads = limit > 0 && limit < most ? limit : most; threads > 0;
         threads = (threads - 1) / 32 * 32) {
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
        if (blocks * threads > best)
            best = blocks * threads, *block = threads, *grid = blocks * sms;
    }
    return cudaSuccess;
}
