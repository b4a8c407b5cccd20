// atomic_contention. Every thread offers its value to one maximum.
#include "buffers.h"
__global__ void largest(const int* in, int* most) {
    int v = in[THREAD];
#ifdef FIXED
    __shared__ int own;
    if (threadIdx.x == 0) own = 0;
    __syncthreads();
    for (int d = 16; d > 0; d /= 2) v = max(v, __shfl_xor_sync(~0u, v, d));
    if (threadIdx.x % 32 == 0) atomicMax(&own, v);
    __syncthreads();
    if (threadIdx.x == 0) atomicMax(most, own);
#else
    atomicMax(most, v); // CAUSE
#endif
}
int main() { largest<<<256, 512>>>(zeros<int>(1 << 17), zeros<int>(1)); }
