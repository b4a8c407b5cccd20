// missed_reuse. Each output of a filter reads 49 neighbours from global memory.
#include "buffers.h"
__global__ void blur(const float* in, float* out, int pitch) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
#ifdef FIXED
    __shared__ float tile[14][38];
    for (int j = threadIdx.y; j < 14; j += 8)
        for (int i = threadIdx.x; i < 38; i += 32) tile[j][i] = in[(blockIdx.y * 8 + j) * pitch + blockIdx.x * 32 + i];
    __syncthreads();
    for (int j = 0; j < 7; j++)
        for (int i = 0; i < 7; i++) sum += tile[threadIdx.y + j][threadIdx.x + i];
#else
    for (int j = 0; j < 7; j++)
        for (int i = 0; i < 7; i++) sum += in[(y + j) * pitch + x + i]; // CAUSE
#endif
    out[y * pitch + x] = sum;
}
int main() { blur<<<dim3(16, 64), dim3(32, 8)>>>(zeros<float>(520 * 544), zeros<float>(520 * 544), 544); }
