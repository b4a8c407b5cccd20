constexpr int TILE = 32;
constexpr int STEP = 8;  // The height of a block.

__global__ void transpose(const float* in, float* out, int rows, int cols) {
    // The spare column puts the elements of each column in 32 different banks.
    __shared__ float tile[TILE][TILE + 1];
    int top = blockIdx.y * TILE;
    int left = blockIdx.x * TILE;
    int x = threadIdx.x;
    for (int part = 0; part < TILE; part += STEP) {
        int y = threadIdx.y + part;
        if (top + y < rows && left + x < cols) {
            tile[y][x] = in[(top + y) * cols + left + x];
        }
    }
    __syncthreads();
    for (int part = 0; part < TILE; part += STEP) {
        int y = threadIdx.y + part;
        if (left + y < cols && top + x < rows) {
            out[(left + y) * rows + top + x] = tile[x][y];
        }
    }
}
