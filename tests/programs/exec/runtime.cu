// Uses each part of the CUDA runtime that `warpscope exec` stands in for. The expected values are
// worked out on the host, or come from the runtime's manual. It prints a line for each that differs.
#include <cstdio>
#include <cstring>
#include <numeric>
#include <thread>
#include <vector>

int failures = 0;

#define EXPECT(claim) \
    ((claim) ? 0 : (printf("line %d: %s\n", __LINE__, #claim), __sync_fetch_and_add(&failures, 1)))
#define OK(call) EXPECT((call) == cudaSuccess)

constexpr int N = 256;

__constant__ int weights[4];
__device__ int total = 5;
__managed__ int shared_count = 2;

template <class T, int Factor>
__global__ void scale(T* data) {
    data[blockIdx.x * blockDim.x + threadIdx.x] *= Factor;
}

__global__ void weigh() {
    atomicAdd(&total, weights[threadIdx.x]);
    atomicAdd(&shared_count, 1);
}

struct Node {
    Node* next;
    double value;
};

__global__ void sum_list(Node head, double* sum) {
    for (const Node* node = &head; node != nullptr; node = node->next) {
        *sum += node->value;
    }
}

__global__ void number_cells(char* base, size_t pitch) {
    reinterpret_cast<int*>(base + blockIdx.x * pitch)[threadIdx.x] += 100 * blockIdx.x + threadIdx.x;
}

__global__ void sample(cudaTextureObject_t row, cudaTextureObject_t image, float* out) {
    out[0] = tex1Dfetch<float>(row, 5);
    out[1] = tex2D<float>(image, 1.0f, 1.5f);
    out[2] = tex2D<float>(image, 9.0f, 0.5f);
}

__global__ void reverse(int* data) {
    extern __shared__ int held[];
    held[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
}

template <class T>
void templates(cudaStream_t stream) {
    std::vector<T> values(N);
    std::iota(values.begin(), values.end(), T(0));
    T* data;
    OK(cudaMalloc(&data, N * sizeof(T)));
    OK(cudaMemcpyAsync(data, values.data(), N * sizeof(T), cudaMemcpyDefault, stream));
    scale<T, 3><<<2, N / 2, 0, stream>>>(data);
    scale<T, 5><<<1, N, 0, stream>>>(data);
    OK(cudaMemcpyAsync(values.data(), data, N * sizeof(T), cudaMemcpyDeviceToHost, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(values[1] == 15 && values[N - 1] == 15 * (N - 1));
    OK(cudaFree(data));
}

void symbols() {
    const int values[4] = {1, 20, 300, 4000};
    OK(cudaMemcpyToSymbol(weights, values, sizeof values));
    shared_count += 10;
    weigh<<<1, 4>>>();
    int sum = 0;
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    EXPECT(sum == 4326 && shared_count == 16);
    size_t size;
    OK(cudaGetSymbolSize(&size, weights));
    EXPECT(size == 16);
}

void managed_and_pinned() {
    Node* nodes;
    OK(cudaMallocManaged(&nodes, 2 * sizeof(Node)));
    nodes[0] = {&nodes[1], 20};
    nodes[1] = {nullptr, 300};
    double *sum, *on_device;
    OK(cudaHostAlloc(&sum, sizeof *sum, cudaHostAllocMapped));
    OK(cudaHostGetDevicePointer(&on_device, sum, 0));
    *sum = 0.5;
    sum_list<<<1, 1>>>({nodes, 1}, on_device);
    OK(cudaDeviceSynchronize());
    EXPECT(*sum == 321.5);
    nodes[1].value = 0;
    sum_list<<<1, 1>>>({nodes, 1}, on_device);
    OK(cudaDeviceSynchronize());
    EXPECT(*sum == 342.5);
    cudaPointerAttributes about;
    OK(cudaPointerGetAttributes(&about, nodes + 1));
    EXPECT(about.type == cudaMemoryTypeManaged);
    OK(cudaFree(nodes));
    OK(cudaFreeHost(sum));
}

void pitched() {
    int cells[3][5];
    char* base;
    size_t pitch;
    OK(cudaMallocPitch(&base, &pitch, sizeof cells[0], 3));
    EXPECT(pitch >= sizeof cells[0] && pitch % 32 == 0);
    OK(cudaMemset2D(base, pitch, 1, sizeof cells[0], 3));
    number_cells<<<3, 5>>>(base, pitch);
    OK(cudaMemcpy2D(cells, sizeof cells[0], base, pitch, sizeof cells[0], 3, cudaMemcpyDefault));
    EXPECT(cells[0][0] == 0x01010101 && cells[2][4] == 0x01010101 + 204);
}

void streams_and_events() {
    cudaStream_t first, second;
    cudaEvent_t start, stop;
    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));
    int *host, *data;
    OK(cudaMallocHost(&host, N * sizeof(int)));
    OK(cudaMalloc(&data, N * sizeof(int)));
    std::iota(host, host + N, 0);
    OK(cudaEventRecord(start, first));
    OK(cudaMemcpyAsync(data, host, N * sizeof(int), cudaMemcpyHostToDevice, first));
    reverse<<<1, N, N * sizeof(int), first>>>(data);
    OK(cudaEventRecord(stop, first));
    OK(cudaStreamWaitEvent(second, stop));
    OK(cudaMemcpyAsync(host, data, N * sizeof(int), cudaMemcpyDeviceToHost, second));
    OK(cudaLaunchHostFunc(second, [](void* word) { *static_cast<int*>(word) += 1000; }, host));
    OK(cudaStreamSynchronize(second));
    EXPECT(host[0] == 1000 + N - 1 && host[N - 1] == 0);
    float milliseconds = 0;
    OK(cudaEventElapsedTime(&milliseconds, start, stop));
    EXPECT(milliseconds > 0 && milliseconds < 0.1f);
    OK(cudaStreamDestroy(first));
    EXPECT(cudaStreamSynchronize(first) == cudaErrorInvalidResourceHandle);
    cudaGetLastError();
}

void textures() {
    float values[16], *data, *out;
    std::iota(values, values + 16, 0.0f);
    OK(cudaMalloc(&data, sizeof values));
    OK(cudaMallocManaged(&out, 3 * sizeof(float)));
    OK(cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice));
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {data, format, sizeof values};
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}};
    cudaTextureObject_t row, image;
    OK(cudaCreateTextureObject(&row, &resource, &sampling, nullptr));
    resource = {cudaResourceTypeArray};
    OK(cudaMallocArray(&resource.res.array.array, &format, 4, 4));
    OK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, values, 16, 16, 4, cudaMemcpyDefault));
    sampling.filterMode = cudaFilterModeLinear;
    OK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
    sample<<<1, 1>>>(row, image, out);
    OK(cudaDeviceSynchronize());
    EXPECT(out[0] == 5 && out[1] == 4.5f && out[2] == 3);
    OK(cudaDestroyTextureObject(image));
}

// NVIDIA's figures for a V100.
void properties() {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    EXPECT(device.major == 7 && device.minor == 0 && device.multiProcessorCount == 80);
    EXPECT(device.warpSize == 32 && device.maxThreadsPerMultiProcessor == 2048);
    int value = 0;
    OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxRegistersPerMultiprocessor, 0));
    EXPECT(value == 65536);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, reverse, 256, 0));
    EXPECT(value == 8);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, reverse, 256, 32768));
    EXPECT(value == 3);
    int blocks, threads;
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, reverse));
    EXPECT(blocks * threads == 80 * 2048);
}

void errors() {
    void* data;
    EXPECT(cudaMalloc(&data, size_t{1} << 50) == cudaErrorMemoryAllocation);
    EXPECT(cudaPeekAtLastError() == cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
    OK(cudaGetLastError());
    EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice);
    EXPECT(cudaFree(&data) == cudaErrorInvalidValue);
    OK(cudaMalloc(&data, 8));
    char bytes[16] = {};
    EXPECT(cudaMemcpy(data, bytes, 16, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
    weigh<<<1, 2048>>>();
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
    EXPECT(strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue") == 0);
    EXPECT(strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);
}

void host_threads() {
    std::vector<std::thread> threads;
    for (int each = 0; each < 4; ++each) {
        threads.emplace_back([] {
            OK(cudaGetLastError());  // Each thread has its own.
            for (int repeat = 0; repeat < 5; ++repeat) {
                templates<long>(cudaStreamPerThread);
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

int main() {
    templates<int>(nullptr);
    templates<double>(nullptr);
    symbols();
    managed_and_pinned();
    pitched();
    streams_and_events();
    textures();
    properties();
    errors();
    cudaSetDevice(7);
    host_threads();
    EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);
    puts(failures == 0 ? "PASS" : "FAIL");
}
