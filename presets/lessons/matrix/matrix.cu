__device__ void element(const float* a, const float* b, float* c, int n, int row, int column) {
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void x_is_row(const float* a, const float* b, float* c, int n) {
    element(a, b, c, n, blockIdx.x * 32 + threadIdx.x, blockIdx.y * 8 + threadIdx.y);
}

__global__ void x_is_column(const float* a, const float* b, float* c, int n) {
    element(a, b, c, n, blockIdx.y * 8 + threadIdx.y, blockIdx.x * 32 + threadIdx.x);
}
