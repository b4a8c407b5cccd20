#include "arrays.h"
const int n = 512, depth = 96;

__global__ void product(const float* a, const float* b, float* c) {
#ifdef uncoalesced_access
    int x = threadIdx.x, y = threadIdx.y;
#else
    int y = threadIdx.x, x = threadIdx.y;
#endif
    int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
#ifdef missed_reuse
    __shared__ float as[16][16], bs[16][16];
    for (int first = 0; first < depth; first += 16) {
        as[y][x] = a[row * depth + first + x];
        bs[y][x] = b[(first + y) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += as[y][k] * bs[k][x];
        __syncthreads();
    }
#else
    for (int k = 0; k < depth; k++) sum += a[row * depth + k] * b[k * n + col];
#endif
    c[row * n + col] = sum;
}

int main() {
    auto a = pattern<float>(n * depth, 5), b = pattern<float>(n * depth, 11);
    float* c = on_device(std::vector<float>(n * n));
    product<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(on_device(a), on_device(b), c);
    float expected = 0;
    for (int k = 0; k < depth; k++) expected += a[70 * depth + k] * b[k * n + 301];
    return element(c, 70 * n + 301) != expected;
}
