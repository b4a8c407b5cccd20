#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int TILE = 64;

__global__ void multiply(const half* a, const half* b, float* c, int m, int n, int k) {
    for (int element = threadIdx.x; element < TILE * TILE; element += blockDim.x) {
        int row = blockIdx.y * TILE + element / TILE;
        int col = blockIdx.x * TILE + element % TILE;
        float sum = 0;
        for (int i = 0; i < k; i++) {
            sum += __half2float(a[row * k + i]) * __half2float(b[i * n + col]);
        }
        c[row * n + col] = sum;
    }
}
