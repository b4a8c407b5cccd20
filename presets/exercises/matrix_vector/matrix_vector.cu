__global__ void multiply(const float* a, const float* x, float* y, int rows, int cols) {
    // Set y[row] to the dot product of that row of a with x.
}
