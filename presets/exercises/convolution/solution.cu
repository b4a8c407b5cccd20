constexpr int THREADS = 256;
constexpr int RADIUS = 8;
constexpr int TAPS = 2 * RADIUS + 1;

__global__ void convolve(const float* in, const float* weights, float* out, int n) {
    // The block's own elements, with RADIUS more on each side.
    __shared__ float tile[THREADS + 2 * RADIUS];
    int first = blockIdx.x * THREADS;
    for (int t = threadIdx.x; t < THREADS + 2 * RADIUS; t += THREADS) {
        int j = first + t - RADIUS;
        tile[t] = j >= 0 && j < n ? in[j] : 0;
    }
    __syncthreads();

    float sum = 0;
    for (int k = 0; k < TAPS; k++) {
        sum += weights[k] * tile[threadIdx.x + k];
    }
    if (first + threadIdx.x < n) {
        out[first + threadIdx.x] = sum;
    }
}
