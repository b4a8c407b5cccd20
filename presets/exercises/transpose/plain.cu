constexpr int TILE = 32;
constexpr int STEP = 8;  // The height of a block.

__global__ void transpose(const float* in, float* out, int rows, int cols) {
    int col = blockIdx.x * TILE + threadIdx.x;
    for (int part = 0; part < TILE; part += STEP) {
        int y = threadIdx.y + part;
        int row = blockIdx.y * TILE + y;
        if (row < rows && col < cols) {
            out[col * rows + row] = in[row * cols + col];
        }
    }
}
