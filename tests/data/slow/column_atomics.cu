// atomic_contention. Every block adds its row to the same 256 sums.
#include "buffers.h"
__global__ void columns(const float* in, float* sums, int rows) {
#ifdef FIXED
    __shared__ float own[256];
    own[threadIdx.x] = 0;
    for (int y = blockIdx.x; y < rows; y += gridDim.x) own[threadIdx.x] += in[y % 64 * 256 + threadIdx.x];
    atomicAdd(&sums[threadIdx.x], own[threadIdx.x]);
#else
    for (int y = blockIdx.x; y < rows; y += gridDim.x) atomicAdd(&sums[threadIdx.x], in[y % 64 * 256 + threadIdx.x]); // CAUSE
#endif
}
int main() { columns<<<240, 256>>>(zeros<float>(1 << 14), zeros<float>(256), 7680); }
