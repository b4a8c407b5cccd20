#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int TILE = 64;

__global__ void multiply(const half* a, const half* b, float* c, int m, int n, int k) {
    // This block's four warps make one TILE x TILE square of c.
}
