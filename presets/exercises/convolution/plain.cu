constexpr int THREADS = 256;
constexpr int RADIUS = 8;
constexpr int TAPS = 2 * RADIUS + 1;

__global__ void convolve(const float* in, const float* weights, float* out, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= n) {
        return;
    }
    float sum = 0;
    for (int k = 0; k < TAPS; k++) {
        int j = i + k - RADIUS;
        if (j >= 0 && j < n) {
            sum += weights[k] * in[j];
        }
    }
    out[i] = sum;
}
