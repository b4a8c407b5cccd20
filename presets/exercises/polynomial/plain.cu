__global__ void evaluate(const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float v = x[i];
        y[i] = 0.1 * v * v * v * v + 0.2 * v * v * v + 0.3 * v * v + 0.4 * v + 0.5;
    }
}
