constexpr int THREADS = 256;

__global__ void scan(const int* in, int* out, int n) {
    // This block scans the n elements from in[blockIdx.x * n].
}
