// cuda.h: the driver's types, and its questions about the device, which the runtime answers.
#define __cuda_cuda_h__
#define CUDAAPI

namespace __unsupported_prefixes {
// clang-format off
enum {
    CU_, CUDA_ERROR_, CUarray, CUgraph, CUjit, CUlibrary, CUlink, CUmem, cuArray, cuCtx,
    cuDevice, cuEvent, cuFunc, cuGetProc, cuGraph, cuLaunch, cuLibrary, cuLink, cuMem, cuModule,
    cuOccupancy, cuPointer, cuStream, cuTensorMap, cuTex
};
// clang-format on
}  // namespace __unsupported_prefixes

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
typedef cudaUUID_t CUuuid;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;

#include "toolkit/driver_results.cuh"

#define __DRIVER_VALUE(name, value) name = value,
#define __DRIVER_NAME(name, value) \
    case value: return *text = #name, CUDA_SUCCESS;
typedef enum cudaError_enum { WARPSCOPE_DRIVER_RESULTS(__DRIVER_VALUE) } CUresult;

// Their numbers are the runtime's.
// clang-format off
typedef enum CUdevice_attribute_enum {
    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
    CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
    CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, CU_DEVICE_ATTRIBUTE_WARP_SIZE,
    CU_DEVICE_ATTRIBUTE_MAX_PITCH, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK,
    CU_DEVICE_ATTRIBUTE_CLOCK_RATE, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT,
    CU_DEVICE_ATTRIBUTE_GPU_OVERLAP, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, CU_DEVICE_ATTRIBUTE_INTEGRATED,
    CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH,
    CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT = 30, CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS,
    CU_DEVICE_ATTRIBUTE_ECC_ENABLED, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID,
    CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, CU_DEVICE_ATTRIBUTE_TCC_DRIVER,
    CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH,
    CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR,
    CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING,
    CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID = 50, CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH = 69,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
    CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED = 78,
    CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED, CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
    CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY,
    CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD, CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID,
    CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED,
    CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
    CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS,
    CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED,
    CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
    CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH = 95,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
    CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED = 99,
    CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES,
    CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST,
    CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR = 106,
    CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE = 108,
    CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE,
    CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK = 111,
    CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH = 120
} CUdevice_attribute;
// clang-format on

__host__ CUresult cuGetErrorName(CUresult result, const char** text) {
    switch (result) { WARPSCOPE_DRIVER_RESULTS(__DRIVER_NAME) }
    return *text = nullptr, CUDA_ERROR_INVALID_VALUE;
}
__host__ CUresult cuGetErrorString(CUresult result, const char** text) {
    if (const CUresult unknown = cuGetErrorName(result, text)) return unknown;
    return *text = cudaGetErrorString((cudaError_t)result), CUDA_SUCCESS;
}

__host__ CUresult cuInit(unsigned flags) {
    return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}
__host__ CUresult cuDriverGetVersion(int* version) {
    return (CUresult)cudaDriverGetVersion(version);
}
__host__ CUresult cuDeviceGetCount(int* count) {
    return (CUresult)cudaGetDeviceCount(count);
}

// A wrong device must not become the runtime's last error.
#define __DRIVER_NEED(place, device)             \
    if (!place) return CUDA_ERROR_INVALID_VALUE; \
    if (device != 0) return CUDA_ERROR_INVALID_DEVICE
__host__ cudaDeviceProp __device_properties() {
    cudaDeviceProp properties;
    return cudaGetDeviceProperties(&properties, 0), properties;
}

__host__ CUresult cuDeviceGet(CUdevice* device, int number) {
    __DRIVER_NEED(device, number);
    return *device = number, CUDA_SUCCESS;
}
__host__ CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
    __DRIVER_NEED(name, device);
    if (room <= 0) return CUDA_ERROR_INVALID_VALUE;
    return snprintf(name, room, "%s", __device_properties().name), CUDA_SUCCESS;
}
__host__ CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
    __DRIVER_NEED(uuid, device);
    return *uuid = __device_properties().uuid, CUDA_SUCCESS;
}
__host__ CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    __DRIVER_NEED(bytes, device);
    return *bytes = __device_properties().totalGlobalMem, CUDA_SUCCESS;
}
__host__ CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    __DRIVER_NEED(value, device);
    return (CUresult)cudaDeviceGetAttribute(value, (cudaDeviceAttr)attribute, device);
}
__host__ CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
    const CUresult result =
        cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    return result
               ? result
               : cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}
__host__ CUresult cuCtxSynchronize() {
    return (CUresult)cudaDeviceSynchronize();
}

#include "toolkit/tensor_maps.cuh"
// It uses the one before.
#include "toolkit/entry_points.cuh"
