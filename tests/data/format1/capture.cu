// The program of capture.wscap, which has every kind of record.
#include <cstdio>

__device__ int seven = 7;

__global__ void add(int* data) {
    data[threadIdx.x] += 1000;
}

__global__ void show(const int* data, const char* filled, cudaTextureObject_t texture) {
    printf("%d + %d + %d + %.1f\n", data[10], seven, filled[1], tex1Dfetch<float>(texture, 0));
}

int main() {
    int values[64], *data;
    char* filled;
    float half = 0.5f, *texels;
    for (int i = 0; i < 64; ++i) {
        values[i] = i;
    }
    cudaMalloc(&data, sizeof values);
    cudaMalloc(&filled, 4);
    cudaMalloc(&texels, 4);
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemcpy(texels, &half, 4, cudaMemcpyHostToDevice);
    cudaMemset(filled, 3, 4);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {texels, cudaCreateChannelDesc<float>(), 4};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);

    cudaStream_t first, second;
    cudaEvent_t added;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&added);
    add<<<1, 64, 0, first>>>(data);
    cudaEventRecord(added, first);
    cudaStreamWaitEvent(second, added);
    show<<<1, 1, 0, second>>>(data, filled, texture);
    cudaMemcpy(values, data, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(data);
}
