__global__ void sum(const int* in, int* total, int n) {
    // Add every element of in to *total, which starts at 0.
}
