// Adds up one word from each of n lines. The threads share the lines between them.
__global__ void gather(const int* data, int* sums, int n) {
    int sum = 0;
#pragma unroll 1
    for (int i = blockIdx.x; i < n; i += gridDim.x)
        sum += data[i * 32];
    sums[blockIdx.x] = sum;
}
