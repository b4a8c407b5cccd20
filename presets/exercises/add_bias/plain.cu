__global__ void add_bias(const float* in, const float* bias, float* out, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        out[row * n + col] = in[row * n + col] + bias[col];
    }
}
