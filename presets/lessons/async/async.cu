#include <cuda_pipeline.h>

__device__ float use(const float* tile) {
    float sum = 0;
    for (int k = 0; k < 32; k++)
        sum += tile[(threadIdx.x + k) % 64];
    return sum;
}

__global__ void waiting(const float* in, float* out, int tiles) {
    __shared__ float tile[64];
    const float* mine = in + blockIdx.x * tiles * 64 + threadIdx.x;
    float sum = 0;
    for (int t = 0; t < tiles; t++) {
        tile[threadIdx.x] = mine[t * 64];
        __syncthreads();
        sum += use(tile);
        __syncthreads();
    }
    out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void ahead(const float* in, float* out, int tiles) {
    __shared__ float tile[2][64];
    const float* mine = in + blockIdx.x * tiles * 64 + threadIdx.x;
    float sum = 0;
    __pipeline_memcpy_async(&tile[0][threadIdx.x], mine, 4);
    __pipeline_commit();
    for (int t = 0; t < tiles; t++) {
        if (t + 1 < tiles)
            __pipeline_memcpy_async(&tile[~t & 1][threadIdx.x], mine + t * 64 + 64, 4);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += use(tile[t & 1]);
        __syncthreads();
    }
    out[blockIdx.x * 64 + threadIdx.x] = sum;
}
