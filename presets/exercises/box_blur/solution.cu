constexpr int WIDTH = 32;
constexpr int HEIGHT = 16;
constexpr int RADIUS = 3;
constexpr int SIDE = 2 * RADIUS + 1;

__device__ int clamp_index(int index, int size) {
    return min(max(index, 0), size - 1);
}

__global__ void blur(const int* in, int* out, int rows, int cols) {
    // Sums down SIDE rows, for the block's columns and RADIUS more on each side.
    __shared__ int sums[HEIGHT][WIDTH + 2 * RADIUS];
    int left = blockIdx.x * WIDTH;
    int row = blockIdx.y * HEIGHT + threadIdx.y;
    for (int x = threadIdx.x; x < WIDTH + 2 * RADIUS; x += WIDTH) {
        int col = clamp_index(left + x - RADIUS, cols);
        int sum = 0;
        for (int k = -RADIUS; k <= RADIUS; k++) {
            sum += in[clamp_index(row + k, rows) * cols + col];
        }
        sums[threadIdx.y][x] = sum;
    }
    // A row of sums belongs to one warp.
    __syncwarp();

    int col = left + threadIdx.x;
    if (row < rows && col < cols) {
        int sum = 0;
        for (int k = 0; k < SIDE; k++) {
            sum += sums[threadIdx.y][threadIdx.x + k];
        }
        out[row * cols + col] = sum / (SIDE * SIDE);
    }
}
