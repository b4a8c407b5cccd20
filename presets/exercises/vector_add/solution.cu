__global__ void add(const float* a, const float* b, float* c, int n) {
    int threads = gridDim.x * blockDim.x;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = first; i < n; i += threads) {
        c[i] = a[i] + b[i];
    }
}
