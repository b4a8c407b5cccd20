__global__ void multiply(const float* a, const float* x, float* y, int rows, int cols) {
    int threads = gridDim.x * blockDim.x;
    for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += threads) {
        float sum = 0;
        for (int col = 0; col < cols; col++) {
            sum += a[row * cols + col] * x[col];
        }
        y[row] = sum;
    }
}
