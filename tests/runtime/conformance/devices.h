// The device: choosing it, its limits and properties, and resetting it.
__device__ int from_three = 3;
__device__ int from_zero[2];
__device__ int* to_three = &from_three;
__managed__ int from_nine = 9;

__global__ void bump() {
    ++*to_three;
    ++from_zero[1];
    ++from_nine;
}

void devices() {
    int value = -1;
    OK(cudaGetDeviceCount(&value));
    EXPECT(value == 1);
    OK(cudaSetDevice(0));
    OK(cudaGetDevice(&value));
    EXPECT(value == 0);
    OK(cudaRuntimeGetVersion(&value));
    EXPECT(value / 1000 == CUDART_VERSION / 1000);
    cudaDeviceProp device;
    FAILS(cudaErrorInvalidDevice, cudaSetDevice(1));
    FAILS(cudaErrorInvalidDevice, cudaGetDeviceProperties(&device, 1));
    FAILS(cudaErrorInvalidDevice, cudaDeviceCanAccessPeer(&value, 0, 1));
    FAILS(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    FAILS(cudaErrorInvalidValue, cudaGetDeviceCount(nullptr));

    size_t bytes;
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24));
    OK(cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize));
    EXPECT(bytes == 1 << 24);
}

void reset() {
    size_t before, after, total, heap;
    char* data;
    cudaStream_t stream;
    cudaEvent_t event;
    OK(cudaMemGetInfo(&before, &total));
    OK(cudaMalloc(&data, 1 << 24));
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreate(&event));
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24));
    OK(cudaFuncSetAttribute(bump, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    from_nine = 50;
    bump<<<1, 1, 0, stream>>>();
    OK(cudaDeviceReset());

    OK(cudaMemGetInfo(&after, &total));
    OK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
    EXPECT(after == before && heap == 8 << 20);
    FAILS(cudaErrorInvalidValue, cudaMemset(data, 0, 1));
    FAILS(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(stream));
    FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(event));
    // On an H100, a kernel's attributes and the managed variables outlive the reset.
    LAUNCH_GIVES(cudaSuccess, bump<<<1, 1, 65536>>>());
    int three, zeros[2];
    OK(cudaMemcpyFromSymbol(&three, from_three, sizeof three));
    OK(cudaMemcpyFromSymbol(zeros, from_zero, sizeof zeros));
    EXPECT(three == 4 && zeros[1] == 1 && from_nine == 52);
}

int attribute(cudaDeviceAttr which) {
    int value = -1;
    OK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

// The test knows what each card says. This part runs on any GPU.
void properties() {
    cudaDeviceProp p;
    OK(cudaGetDeviceProperties(&p, 0));
    printf("%d.%d, %d SMs, %d bits at %d MHz, grid %d x %d x %d\n", p.major, p.minor,
           p.multiProcessorCount, p.memoryBusWidth, attribute(cudaDevAttrMemoryClockRate) / 1000,
           p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]);
    puts(p.name);
    SHOW(p.totalGlobalMem);
    SHOW(p.textureAlignment);
    EXPECT(attribute(cudaDevAttrMaxThreadsPerBlock) == p.maxThreadsPerBlock);
    EXPECT(attribute(cudaDevAttrMaxBlockDimZ) == p.maxThreadsDim[2]);
    EXPECT(attribute(cudaDevAttrMaxGridDimX) == p.maxGridSize[0]);
    EXPECT(attribute(cudaDevAttrWarpSize) == 32 && p.warpSize == 32);
    EXPECT(attribute(cudaDevAttrL2CacheSize) == p.l2CacheSize);
    EXPECT(attribute(cudaDevAttrGlobalMemoryBusWidth) == p.memoryBusWidth);
    EXPECT(attribute(cudaDevAttrMaxSharedMemoryPerBlock) == (int)p.sharedMemPerBlock);
    EXPECT(attribute(cudaDevAttrMaxRegistersPerMultiprocessor) == p.regsPerMultiprocessor);
    EXPECT(attribute(cudaDevAttrMaxBlocksPerMultiprocessor) == p.maxBlocksPerMultiProcessor);
    EXPECT(attribute(cudaDevAttrComputeCapabilityMinor) == p.minor);
    EXPECT(attribute(cudaDevAttrMaxTexture2DLayeredLayers) == p.maxTexture2DLayered[2]);
    EXPECT(attribute(cudaDevAttrMaxSurface2DHeight) == p.maxSurface2D[1]);
    EXPECT(p.maxTexture2DLinear[1] == 65000 && p.maxTexture2DLinear[2] == 2097120);
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, spin<<<p.maxGridSize[0] + 1U, 1>>>(0));
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, spin<<<1, p.maxThreadsPerBlock + 1>>>(0));
}
