template <int padding>
__global__ void transpose(const float* in, float* out, int n) {
    __shared__ float tile[32][32 + padding];
    int x = threadIdx.x;
    int left = blockIdx.x * 32;
    int top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
}

template __global__ void transpose<0>(const float*, float*, int);
template __global__ void transpose<1>(const float*, float*, int);
