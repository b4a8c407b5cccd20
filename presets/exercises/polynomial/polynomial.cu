__global__ void evaluate(const float* x, float* y, int n) {
    // Set y[i] to the polynomial's value at x[i].
}
