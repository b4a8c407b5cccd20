constexpr int THREADS = 256;

__global__ void keep_positive(const int* in, int* out, int* counts, int n) {
    // This block filters the n elements from in[blockIdx.x * n].
}
