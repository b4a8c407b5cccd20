#include "arrays.h"
const int n = 1024;

__global__ void transpose(const float* in, float* out) {
    int x = blockIdx.x * 32 + threadIdx.x;
    int y = blockIdx.y * 32 + threadIdx.y;
#ifdef uncoalesced_access
    __shared__ float tile[32][33];
    for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x;
    y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
#else
    for (int j = 0; j < 32; j += 8) out[x * n + y + j] = in[(y + j) * n + x];
#endif
}

int main() {
    auto in = pattern<float>(n * n, 997);
    float* out = on_device(in);
    transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(on_device(in), out);
    return element(out, 70 * n + 901) != in[901 * n + 70];
}
