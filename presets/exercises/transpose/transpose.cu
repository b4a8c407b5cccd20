constexpr int TILE = 32;
constexpr int STEP = 8;  // The height of a block.

__global__ void transpose(const float* in, float* out, int rows, int cols) {
    // This block moves one TILE x TILE square of in.
}
