__global__ void add(const float* a, const float* b, float* c, int n) {
    int threads = gridDim.x * blockDim.x;
    int each = (n + threads - 1) / threads;
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * each;
    for (int i = first; i < min(first + each, n); i++) {
        c[i] = a[i] + b[i];
    }
}
