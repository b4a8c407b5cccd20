constexpr int BINS = 64;

__global__ void histogram(const unsigned char* pixels, unsigned* counts, int n) {
    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        atomicAdd(&counts[pixels[i] / 4], 1);
    }
}
