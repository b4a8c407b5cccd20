constexpr int WIDTH = 32;
constexpr int HEIGHT = 16;
constexpr int RADIUS = 3;
constexpr int SIDE = 2 * RADIUS + 1;

__global__ void blur(const int* in, int* out, int rows, int cols) {
    int col = blockIdx.x * WIDTH + threadIdx.x;
    int row = blockIdx.y * HEIGHT + threadIdx.y;
    if (row >= rows || col >= cols) {
        return;
    }
    int sum = 0;
    for (int y = row - RADIUS; y <= row + RADIUS; y++) {
        for (int x = col - RADIUS; x <= col + RADIUS; x++) {
            sum += in[min(max(y, 0), rows - 1) * cols + min(max(x, 0), cols - 1)];
        }
    }
    out[row * cols + col] = sum / (SIDE * SIDE);
}
