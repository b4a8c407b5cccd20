__global__ void evaluate(const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float v = x[i];
        y[i] = (((0.1f * v + 0.2f) * v + 0.3f) * v + 0.4f) * v + 0.5f;
    }
}
