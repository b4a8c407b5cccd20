// What the device and a kernel say of themselves, in the layout of CUDA 13. The library and
// sim/runtime/ both read this file.
struct cudaUUID_t {
    char bytes[16];
};

struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    char luid[8];
    unsigned luidDeviceNodeMask;
    size_t totalGlobalMem, sharedMemPerBlock;
    int regsPerBlock, warpSize;
    size_t memPitch;
    int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    size_t totalConstMem;
    int major, minor;
    size_t textureAlignment, texturePitchAlignment;
    int multiProcessorCount, integrated, canMapHostMemory;
    int maxTexture1D, maxTexture1DMipmap, maxTexture2D[2], maxTexture2DMipmap[2],
        maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3D[3], maxTexture3DAlt[3],
        maxTextureCubemap, maxTexture1DLayered[2], maxTexture2DLayered[3],
        maxTextureCubemapLayered[2];
    int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2],
        maxSurface2DLayered[3], maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
    size_t surfaceAlignment;
    int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver,
        asyncEngineCount, unifiedAddressing, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize,
        maxThreadsPerMultiProcessor, streamPrioritiesSupported, globalL1CacheSupported,
        localL1CacheSupported;
    size_t sharedMemPerMultiprocessor;
    int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID,
        hostNativeAtomicSupported, pageableMemoryAccess, concurrentManagedAccess,
        computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunch;
    size_t sharedMemPerBlockOptin;
    int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
        maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
    size_t reservedSharedMemPerBlock;
    int hostRegisterSupported, sparseCudaArraySupported, hostRegisterReadOnlySupported,
        timelineSemaphoreInteropSupported, memoryPoolsSupported, gpuDirectRDMASupported;
    unsigned gpuDirectRDMAFlushWritesOptions;
    int gpuDirectRDMAWritesOrdering;
    unsigned memoryPoolSupportedHandleTypes;
    int deferredMappingCudaArraySupported, ipcEventSupported, clusterLaunch,
        unifiedFunctionPointers, deviceNumaConfig, deviceNumaId, mpsEnabled, hostNumaId;
    unsigned gpuPciDeviceID, gpuPciSubsystemID;
    int hostNumaMultinodeIpcSupported;
    // CUDA 13 has only attributes for these, and course code still reads the fields. They lie in
    // its reserved space.
    int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode,
        maxTexture1DLinear, singleToDoublePrecisionPerfRatio, reserved[49];
};

// Each has its name, its number, and the field that gives it too. Any other attribute is 0.
#define WARPSCOPE_ATTRIBUTES(X)                                                            \
    X(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock)                                \
    X(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0])                                        \
    X(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1])                                        \
    X(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2])                                        \
    X(cudaDevAttrMaxGridDimX, 5, maxGridSize[0])                                           \
    X(cudaDevAttrMaxGridDimY, 6, maxGridSize[1])                                           \
    X(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2])                                           \
    X(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                            \
    X(cudaDevAttrTotalConstantMemory, 9, totalConstMem)                                    \
    X(cudaDevAttrWarpSize, 10, warpSize)                                                   \
    X(cudaDevAttrMaxPitch, 11, memPitch)                                                   \
    X(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock)                                   \
    X(cudaDevAttrClockRate, 13, clockRate)                                                 \
    X(cudaDevAttrTextureAlignment, 14, textureAlignment)                                   \
    X(cudaDevAttrGpuOverlap, 15, deviceOverlap)                                            \
    X(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount)                             \
    X(cudaDevAttrKernelExecTimeout, 17, kernelExecTimeoutEnabled)                          \
    X(cudaDevAttrIntegrated, 18, integrated)                                               \
    X(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory)                                   \
    X(cudaDevAttrComputeMode, 20, computeMode)                                             \
    X(cudaDevAttrMaxTexture1DWidth, 21, maxTexture1D)                                      \
    X(cudaDevAttrMaxTexture2DWidth, 22, maxTexture2D[0])                                   \
    X(cudaDevAttrMaxTexture2DHeight, 23, maxTexture2D[1])                                  \
    X(cudaDevAttrConcurrentKernels, 31, concurrentKernels)                                 \
    X(cudaDevAttrEccEnabled, 32, ECCEnabled)                                               \
    X(cudaDevAttrPciBusId, 33, pciBusID)                                                   \
    X(cudaDevAttrPciDeviceId, 34, pciDeviceID)                                             \
    X(cudaDevAttrTccDriver, 35, tccDriver)                                                 \
    X(cudaDevAttrMemoryClockRate, 36, memoryClockRate)                                     \
    X(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth)                                 \
    X(cudaDevAttrL2CacheSize, 38, l2CacheSize)                                             \
    X(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)             \
    X(cudaDevAttrAsyncEngineCount, 40, asyncEngineCount)                                   \
    X(cudaDevAttrUnifiedAddressing, 41, unifiedAddressing)                                 \
    X(cudaDevAttrPciDomainId, 50, pciDomainID)                                             \
    X(cudaDevAttrTexturePitchAlignment, 51, texturePitchAlignment)                         \
    X(cudaDevAttrMaxTexture1DLinearWidth, 69, maxTexture1DLinear)                          \
    X(cudaDevAttrMaxTexture2DLinearWidth, 70, maxTexture2DLinear[0])                       \
    X(cudaDevAttrMaxTexture2DLinearHeight, 71, maxTexture2DLinear[1])                      \
    X(cudaDevAttrMaxTexture2DLinearPitch, 72, maxTexture2DLinear[2])                       \
    X(cudaDevAttrComputeCapabilityMajor, 75, major)                                        \
    X(cudaDevAttrComputeCapabilityMinor, 76, minor)                                        \
    X(cudaDevAttrStreamPrioritiesSupported, 78, streamPrioritiesSupported)                 \
    X(cudaDevAttrGlobalL1CacheSupported, 79, globalL1CacheSupported)                       \
    X(cudaDevAttrLocalL1CacheSupported, 80, localL1CacheSupported)                         \
    X(cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)         \
    X(cudaDevAttrMaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                 \
    X(cudaDevAttrManagedMemory, 83, managedMemory)                                         \
    X(cudaDevAttrIsMultiGpuBoard, 84, isMultiGpuBoard)                                     \
    X(cudaDevAttrPageableMemoryAccess, 88, pageableMemoryAccess)                           \
    X(cudaDevAttrConcurrentManagedAccess, 89, concurrentManagedAccess)                     \
    X(cudaDevAttrCooperativeLaunch, 95, cooperativeLaunch)                                 \
    X(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                 \
    X(cudaDevAttrHostRegisterSupported, 99, hostRegisterSupported)                         \
    X(cudaDevAttrMaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)              \
    X(cudaDevAttrReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)             \
    X(cudaDevAttrMemoryPoolsSupported, 115, memoryPoolsSupported)                          \
    X(cudaDevAttrMaxTexture3DWidth, 24, maxTexture3D[0])                                   \
    X(cudaDevAttrMaxTexture3DHeight, 25, maxTexture3D[1])                                  \
    X(cudaDevAttrMaxTexture3DDepth, 26, maxTexture3D[2])                                   \
    X(cudaDevAttrMaxTexture2DLayeredWidth, 27, maxTexture2DLayered[0])                     \
    X(cudaDevAttrMaxTexture2DLayeredHeight, 28, maxTexture2DLayered[1])                    \
    X(cudaDevAttrMaxTexture2DLayeredLayers, 29, maxTexture2DLayered[2])                    \
    X(cudaDevAttrMaxTexture1DLayeredWidth, 42, maxTexture1DLayered[0])                     \
    X(cudaDevAttrMaxTexture1DLayeredLayers, 43, maxTexture1DLayered[1])                    \
    X(cudaDevAttrMaxSurface1DWidth, 55, maxSurface1D)                                      \
    X(cudaDevAttrMaxSurface2DWidth, 56, maxSurface2D[0])                                   \
    X(cudaDevAttrMaxSurface2DHeight, 57, maxSurface2D[1])                                  \
    X(cudaDevAttrMaxSurface3DWidth, 58, maxSurface3D[0])                                   \
    X(cudaDevAttrMaxSurface3DHeight, 59, maxSurface3D[1])                                  \
    X(cudaDevAttrMaxSurface3DDepth, 60, maxSurface3D[2])                                   \
    X(cudaDevAttrMaxSurface1DLayeredWidth, 61, maxSurface1DLayered[0])                     \
    X(cudaDevAttrMaxSurface1DLayeredLayers, 62, maxSurface1DLayered[1])                    \
    X(cudaDevAttrMaxSurface2DLayeredWidth, 63, maxSurface2DLayered[0])                     \
    X(cudaDevAttrMaxSurface2DLayeredHeight, 64, maxSurface2DLayered[1])                    \
    X(cudaDevAttrMaxSurface2DLayeredLayers, 65, maxSurface2DLayered[2])                    \
    X(cudaDevAttrSurfaceAlignment, 30, surfaceAlignment)                                   \
    X(cudaDevAttrMultiGpuBoardGroupID, 85, multiGpuBoardGroupID)                           \
    X(cudaDevAttrHostNativeAtomicSupported, 86, hostNativeAtomicSupported)                 \
    X(cudaDevAttrSingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio)   \
    X(cudaDevAttrComputePreemptionSupported, 90, computePreemptionSupported)               \
    X(cudaDevAttrCanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem) \
    X(cudaDevAttrPageableMemoryAccessUsesHostPageTables, 100,                              \
      pageableMemoryAccessUsesHostPageTables)                                              \
    X(cudaDevAttrDirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)      \
    X(cudaDevAttrMaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                  \
    X(cudaDevAttrMaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                \
    X(cudaDevAttrClusterLaunch, 120, clusterLaunch)

struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA,
        maxDynamicSharedSizeBytes, preferredShmemCarveout, clusterDimMustBeSet,
        requiredClusterWidth, requiredClusterHeight, requiredClusterDepth,
        clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed, reserved[16];
};
