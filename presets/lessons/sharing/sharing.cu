__global__ void chase(const int* next, int* ends) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int at = i;
    for (int hop = 0; hop < 64; hop++)
        at = next[at];
    ends[i] = at;
}

__global__ void compute(float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = i;
    for (int step = 0; step < 512; step++)
        x = x * 0.5f + 1;
    out[i] = x;
}
