constexpr int TILE = 64;
constexpr int THREADS = 16;  // Each way.

constexpr int EACH = TILE / THREADS;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ float a_tile[TILE][THREADS];
    __shared__ float b_tile[THREADS][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int col = blockIdx.x * TILE + x;

    // A thread's rows are THREADS apart, and so are its columns.
    float sums[EACH][EACH] = {};
    for (int first = 0; first < k; first += THREADS) {
        for (int part = 0; part < TILE; part += THREADS) {
            a_tile[y + part][x] = a[(row + part) * k + first + x];
            b_tile[y][x + part] = b[(first + y) * n + col + part];
        }
        __syncthreads();
        for (int i = 0; i < THREADS; i++) {
            for (int r = 0; r < EACH; r++) {
                for (int s = 0; s < EACH; s++) {
                    sums[r][s] += a_tile[y + r * THREADS][i] * b_tile[i][x + s * THREADS];
                }
            }
        }
        __syncthreads();
    }
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) {
            c[(row + r * THREADS) * n + col + s * THREADS] = sums[r][s];
        }
    }
}
