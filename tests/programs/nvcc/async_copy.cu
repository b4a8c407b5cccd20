#include <cuda_pipeline.h>

#include "../course.h"

__global__ void run(const float4* in, float* out, int tiles) {
    __shared__ float4 stage[2][32];
    float sum = 0;
    __pipeline_memcpy_async(&stage[0][threadIdx.x], &in[threadIdx.x], sizeof(float4));
    __pipeline_commit();
    for (int t = 0; t < tiles; t++) {
        if (t + 1 < tiles) __pipeline_memcpy_async(&stage[~t & 1][threadIdx.x], &in[32 * (t + 1) + threadIdx.x], 16);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += stage[t & 1][31 - threadIdx.x].y * (t + 1);
        __syncthreads();
    }
    out[threadIdx.x] = sum;
}

int main() {
    float* out = zeros<float>(32);
    run<<<1, 32>>>((float4*)random_array<float>(640), out, 5);
    show("out", out, 32);
}
