constexpr int THREADS = 128;

__global__ void softmax(const float* in, float* out, int n) {
    // This block takes the n elements from in[blockIdx.x * n].
}
