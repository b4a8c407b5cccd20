__global__ void add_bias(const float* in, const float* bias, float* out, int n) {
    // Add bias[col] to each element of column col.
}
