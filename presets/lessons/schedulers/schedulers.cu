// Each thread adds up a row of its own, so a warp comes back to the same 32 lines again and again.
__global__ void row_sums(const float* matrix, float* sums, int width) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
#pragma unroll 1
    for (int column = 0; column < width; column++)
        sum += matrix[row * width + column];
    sums[row] = sum;
}
