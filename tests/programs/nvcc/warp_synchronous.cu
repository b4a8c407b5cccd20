#include "../course.h"

__device__ int lock = 0;
__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return 1000;
#else
    return 1;
#endif
}
__global__ void run(const int* in, int* out) {
    __shared__ int data[64];
    unsigned t = threadIdx.x;
    data[t] = in[blockIdx.x * 64 + t];
    __syncthreads();
    if (t < 32) {
        volatile int* v = data;
        v[t] += v[t + 32], v[t] += v[t + 16], v[t] += v[t + 8], v[t] += v[t + 4], v[t] += v[t + 2], v[t] += v[t + 1];
    }
    if (t != 0) return;
    while (atomicCAS(&lock, 0, 1) != 0) {}
    *(volatile int*)out += data[0] + side();
    __threadfence();
    atomicExch(&lock, 0);
}

int main() {
    int* out = zeros<int>(1);
    run<<<4, 64>>>(random_array<int>(256), out);
    show("sum", out, side());
}
