__device__ float grey(float r, float g, float b) {
    return 0.299f * r + 0.587f * g + 0.114f * b;
}

__global__ void together(const float* rgb, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = grey(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

__global__ void planes(const float* rgb, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = grey(rgb[i], rgb[n + i], rgb[2 * n + i]);
}
