constexpr int THREADS = 256;
constexpr int RADIUS = 8;
constexpr int TAPS = 2 * RADIUS + 1;

__global__ void convolve(const float* in, const float* weights, float* out, int n) {
    // Set out[i] to the weighted sum of in[i - RADIUS] to in[i + RADIUS].
}
