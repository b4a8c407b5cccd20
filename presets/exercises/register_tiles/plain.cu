constexpr int TILE = 64;
constexpr int THREADS = 16;  // Each way.

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ float a_tile[THREADS][THREADS];
    __shared__ float b_tile[THREADS][THREADS];
    int x = threadIdx.x;
    int y = threadIdx.y;
    // The tiled product, for one 16 x 16 square after another.
    for (int top = 0; top < TILE; top += THREADS) {
        for (int left = 0; left < TILE; left += THREADS) {
            int row = blockIdx.y * TILE + top + y;
            int col = blockIdx.x * TILE + left + x;
            float sum = 0;
            for (int first = 0; first < k; first += THREADS) {
                a_tile[y][x] = a[row * k + first + x];
                b_tile[y][x] = b[(first + y) * n + col];
                __syncthreads();
                for (int i = 0; i < THREADS; i++) {
                    sum += a_tile[y][i] * b_tile[i][x];
                }
                __syncthreads();
            }
            c[row * n + col] = sum;
        }
    }
}
