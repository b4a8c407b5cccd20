#include "course.h"

__global__ void add_row(float* base, size_t pitch, int width) {
    float* row = (float*)((char*)base + blockIdx.x * pitch);
    for (int c = threadIdx.x; c < width; c += blockDim.x) row[c] += 100 * blockIdx.x;
}

int main() {
    float host[5][12], *device;
    size_t pitch;
    for (int i = 0; i < 60; i++) host[i / 12][i % 12] = i;
    CHECK(cudaMallocPitch(&device, &pitch, sizeof host[0], 5));
    cudaMemcpy2D(device, pitch, host, sizeof host[0], sizeof host[0], 5, cudaMemcpyHostToDevice);
    add_row<<<5, 8>>>(device, pitch, 12);
    cudaMemcpy2D(host, sizeof host[0], device, pitch, sizeof host[0], 5, cudaMemcpyDeviceToHost);
    for (auto& row : host) printf("%g %g\n", row[0], row[11]);
}
