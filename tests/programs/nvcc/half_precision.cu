#include <cuda_fp16.h>

#include "../course.h"

__global__ void run(const float* in, float* out) {
    int i = threadIdx.x;
    half a = __float2half(in[i] / 7), b = in[i + 32];
    half2 pair = __hfma2(__floats2half2_rn(in[i], 0.3f), __half2half2(a), make_half2(b, b));
    pair = __hadd2(pair, __shfl_xor_sync(~0u, pair, 1));
    __shared__ half total;
    if (i == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, b);
    __syncthreads();
    out[i] = __half2float(__hmul(a, b)) + __low2float(pair) - __high2float(pair) + (a > b) + (float)total + __half2float(-a / half(3));
}

int main() {
    float* out = zeros<float>(32);
    run<<<1, 32>>>(random_array<float>(64), out);
    show("out", out, 32);
}
