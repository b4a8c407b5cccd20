__global__ void by_stretches(const float* a, const float* b, float* c) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
    for (int i = first; i < first + 8; i++)
        c[i] = a[i] + b[i];
}

__global__ void by_turns(const float* a, const float* b, float* c) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    for (int k = 0; k < 8; k++) {
        int i = first + k * threads;
        c[i] = a[i] + b[i];
    }
}
