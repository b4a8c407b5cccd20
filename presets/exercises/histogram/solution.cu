constexpr int BINS = 64;

__global__ void histogram(const unsigned char* pixels, unsigned* counts, int n) {
    __shared__ unsigned ours[BINS];
    if (threadIdx.x < BINS) {
        ours[threadIdx.x] = 0;
    }
    __syncthreads();

    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        atomicAdd(&ours[pixels[i] / 4], 1);
    }
    __syncthreads();

    if (threadIdx.x < BINS) {
        atomicAdd(&counts[threadIdx.x], ours[threadIdx.x]);
    }
}
