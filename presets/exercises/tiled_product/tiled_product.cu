constexpr int TILE = 16;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
    // This block makes one TILE x TILE square of c.
}
