#include "arrays.h"
const int n = 15 << 17;

__global__ void histogram(const int* in, int* bins) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
#ifdef atomic_contention
    __shared__ int counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
#else
    int* counts = bins;
#endif
#ifdef uncoalesced_access
    for (int i = thread; i < n; i += threads) atomicAdd(&counts[in[i]], 1);
#else
    int section = n / threads;
    for (int i = 0; i < section; i++) atomicAdd(&counts[in[thread * section + i]], 1);
#endif
#ifdef atomic_contention
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
#endif
}

int main() {
    auto in = pattern<int>(n, 251);
    int* bins = on_device(std::vector<int>(256));
#ifdef small_grid
    histogram<<<480, 256>>>(on_device(in), bins);
#else
    histogram<<<10, 256>>>(on_device(in), bins);
#endif
    return element(bins, 0) != (n + 250) / 251;
}
