// Each thread reads one word, `stride` words from its neighbour's.
__global__ void strided(const int* data, int* out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = data[i * stride];
}
