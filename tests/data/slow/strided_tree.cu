// bank_conflicts. Each thread scans 16 neighbouring words of shared memory.
#include "buffers.h"
__global__ void scan(float* out, int rounds) {
    __shared__ float data[17 * 256];
#ifdef FIXED
    float* own = data + 17 * threadIdx.x;
#else
    float* own = data + 16 * threadIdx.x;
#endif
    for (int i = threadIdx.x; i < 17 * 256; i += 256) data[i] = i;
    __syncthreads();
    for (int i = 1; i < rounds; i++) own[i] += own[i - 1]; // CAUSE
    __syncthreads();
    out[THREAD] = data[threadIdx.x];
}
int main() { scan<<<960, 256>>>(zeros<float>(1 << 18), 16); }
