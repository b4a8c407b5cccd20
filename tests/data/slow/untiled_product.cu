// missed_reuse. A matrix product takes every operand from global memory.
#include "buffers.h"
__global__ void product(const float* a, const float* b, float* c, int n, int depth) {
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
#ifdef FIXED
    __shared__ float as[16][16], bs[16][16];
    for (int first = 0; first < depth; first += 16) {
        as[y][x] = a[row * depth + first + x];
        bs[y][x] = b[(first + y) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += as[y][k] * bs[k][x];
        __syncthreads();
    }
#else
    for (int k = 0; k < depth; k++) sum += a[row * depth + k] * b[k * n + col]; // CAUSE
#endif
    c[row * n + col] = sum;
}
int main() {
    const int n = 384, depth = 128;
    product<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(zeros<float>(n * depth), zeros<float>(n * depth), zeros<float>(n * n), n, depth);
}
