#include <string.h>

#include "../course.h"

__global__ void sample(cudaTextureObject_t image, cudaTextureObject_t line, float* out) {
    float u = threadIdx.x / 13.0f, v = blockIdx.x / 5.0f;
    int2 pair = tex1Dfetch<int2>(line, threadIdx.x);
    out[blockIdx.x * 32 + threadIdx.x] = tex2D<float>(image, u, v) + pair.x - pair.y;
}

int main() {
    float texels[8][8], *out = zeros<float>(128);
    for (int i = 0; i < 64; i++) texels[i / 8][i % 8] = i * i % 23;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    CHECK(cudaMallocArray(&array, &format, 8, 8));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, texels, 32, 32, 8, cudaMemcpyHostToDevice));
    struct cudaResourceDesc resource;
    memset(&resource, 0, sizeof(resource));
    resource.resType = cudaResourceTypeArray, resource.res.array.array = array;
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = cudaAddressModeWrap;
    how.filterMode = cudaFilterModeLinear, how.normalizedCoords = 1;
    cudaTextureObject_t image = 0, line = 0;
    CHECK(cudaCreateTextureObject(&image, &resource, &how, NULL));
    resource.resType = cudaResourceTypeLinear, resource.res.linear.devPtr = random_array<int>(64);
    resource.res.linear.desc = cudaCreateChannelDesc<int2>(), resource.res.linear.sizeInBytes = 256;
    how = {};
    CHECK(cudaCreateTextureObject(&line, &resource, &how, NULL));
    sample<<<4, 32>>>(image, line, out);
    show("out", out, 128);
}
