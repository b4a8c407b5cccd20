// Lane 0 gets the sum over the warp.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_down_sync(0xffffffff, value, offset);
    }
    return value;
}

__global__ void multiply(const float* a, const float* x, float* y, int rows, int cols) {
    int warps = gridDim.x * blockDim.x / 32;
    int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    for (int row = warp; row < rows; row += warps) {
        float sum = 0;
        for (int col = lane; col < cols; col += 32) {
            sum += a[row * cols + col] * x[col];
        }
        sum = warp_sum(sum);
        if (lane == 0) {
            y[row] = sum;
        }
    }
}
