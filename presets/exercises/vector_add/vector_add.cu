__global__ void add(const float* a, const float* b, float* c, int n) {
    // Set c[i] to a[i] + b[i], for each i below n.
}
