constexpr int TILE = 64;
constexpr int THREADS = 16;  // Each way.

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
    // This block makes one TILE x TILE square of c.
}
