#include "course.h"

__device__ unsigned finished = 0;
__global__ void total(const int* in, volatile int* partial) {
    __shared__ int sum;
    __shared__ bool is_last;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) {
        partial[blockIdx.x + 1] = sum;
        __threadfence();
        is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x == 0)
        for (int b = 1; b <= gridDim.x; b++) partial[0] += partial[b];
}

int main() {
    int* partial = zeros<int>(7);
    for (int i = 0; i < 2; i++) total<<<6, 48>>>(random_array<int>(288), partial);
    show("sums", partial, 7);
}
