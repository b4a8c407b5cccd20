#include "course.h"

__global__ void square(int* data, int offset) {
    int i = offset + blockIdx.x * blockDim.x + threadIdx.x;
    data[i] *= data[i];
}

int main() {
    const int kStreams = 4, kEach = 256;
    int *host, *device = zeros<int>(kStreams * kEach);
    CHECK(cudaMallocHost((void**)&host, kStreams * kEach * sizeof(int)));
    for (int i = 0; i < kStreams * kEach; i++) host[i] = i % 150 - 30;
    cudaStream_t streams[kStreams];
    cudaEvent_t done;
    cudaEventCreate(&done);
    for (int s = 0; s < kStreams; s++) {
        CHECK(cudaStreamCreate(&streams[s]));
        cudaMemcpyAsync(&device[s * kEach], &host[s * kEach], kEach * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
        square<<<2, 128, 0, streams[s]>>>(device, s * kEach);
        cudaMemcpyAsync(&host[s * kEach], &device[s * kEach], kEach * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
    }
    cudaEventRecord(done, streams[3]);
    cudaStreamWaitEvent(streams[0], done, 0);
    square<<<1, 8, 0, streams[0]>>>(device, 3 * kEach);
    for (auto& stream : streams) cudaStreamSynchronize(stream), cudaStreamDestroy(stream);
    printf("%d %d %d\n", host[0], host[500], host[3 * kEach]);
    cudaMemset(device + 3 * kEach + 4, 0, 16);
    show("device", device, 3 * kEach);
    cudaFreeHost(host);
}
