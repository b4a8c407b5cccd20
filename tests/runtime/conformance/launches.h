// What a launch may ask for, and kernels' attributes. The figures are those of an SM with 2,048 or
// 1,536 threads and more than 64 KiB of shared memory.
__global__ void __launch_bounds__(64) bounded() {}

__global__ void use_shared(int* out, int index) {
    __shared__ int fixed[256];
    extern __shared__ int dynamic[];
    fixed[threadIdx.x] = 3;
    dynamic[index] = 4;
    __syncthreads();
    *out = fixed[0] + dynamic[index];
}

void shapes() {
    LAUNCH_GIVES(cudaSuccess, bounded<<<1, 64>>>());
    LAUNCH_GIVES(cudaErrorLaunchOutOfResources, bounded<<<1, 128>>>());
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, bounded<<<0, 32>>>());
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, bounded<<<dim3(1, 65536), 32>>>());
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, spin<<<1, 1025>>>(0));
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, spin<<<1, dim3(32, 33)>>>(0));
    LAUNCH_GIVES(cudaErrorInvalidConfiguration, spin<<<1, dim3(1, 1, 65)>>>(0));

    // A later call that succeeds neither returns the error nor clears it.
    bounded<<<0, 32>>>();
    OK(cudaDeviceSynchronize());
    EXPECT(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
    OK(cudaGetLastError());
}

void shared_opt_in() {
    const int zero = 0;
    int* out = on_device(&zero, 1);
    const int kDefault = 48 * 1024 - 1024;
    const cudaFuncAttribute kMost = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, use_shared));
    EXPECT(attributes.sharedSizeBytes == 1024 && attributes.maxDynamicSharedSizeBytes == kDefault);
    LAUNCH_GIVES(cudaSuccess, use_shared<<<1, 1, kDefault>>>(out, 0));
    LAUNCH_GIVES(cudaErrorInvalidValue, use_shared<<<1, 1, kDefault + 1>>>(out, 0));

    int limit;
    OK(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(use_shared, kMost, limit));
    OK(cudaFuncSetAttribute(use_shared, kMost, 65536));
    OK(cudaMemset(out, 0, 4));
    LAUNCH_GIVES(cudaSuccess, use_shared<<<1, 1, 65536>>>(out, 16000));
    EXPECT(fetch(out) == 7);
    LAUNCH_GIVES(cudaErrorInvalidValue, use_shared<<<1, 1, 65540>>>(out, 0));
    LAUNCH_GIVES(cudaErrorInvalidValue, bounded<<<1, 1, 65536>>>());

    const cudaFuncAttribute kCarveOut = cudaFuncAttributePreferredSharedMemoryCarveout;
    FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(use_shared, kCarveOut, 101));
    OK(cudaFuncSetAttribute(use_shared, kCarveOut, 50));
    OK(cudaFuncGetAttributes(&attributes, use_shared));
    EXPECT(attributes.preferredShmemCarveout == 50);
    EXPECT(attributes.maxDynamicSharedSizeBytes == 65536);
}

void by_address() {
    const int one = 1;
    int* word = on_device(&one, 1);
    int amount = 41;
    void* arguments[] = {&word, &amount};
    OK(cudaLaunchKernel((const void*)add, dim3(1), dim3(1), arguments, 0, nullptr));
    EXPECT(fetch(word) == 42);
    FAILS(cudaErrorInvalidResourceHandle,
          cudaLaunchKernel((const void*)shapes, dim3(1), dim3(1), arguments, 0, nullptr));
}

void occupancy() {
    cudaDeviceProp device;
    cudaFuncAttributes attributes;
    int blocks, threads;
    OK(cudaGetDeviceProperties(&device, 0));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
    EXPECT(blocks == device.maxThreadsPerMultiProcessor / 256);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 40000));
    EXPECT(blocks == (int)device.sharedMemPerMultiprocessor / 41024);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 48 * 1024 + 1));
    EXPECT(blocks == 0);
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add));
    EXPECT(blocks * threads == device.multiProcessorCount * device.maxThreadsPerMultiProcessor);
    SHOW(threads);
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded));
    OK(cudaFuncGetAttributes(&attributes, bounded));
    EXPECT(threads == 64 && attributes.maxThreadsPerBlock == 64);
}

void launches() {
    shapes();
    shared_opt_in();
    by_address();
    occupancy();
}
