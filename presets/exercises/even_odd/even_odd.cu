__global__ void iterate(const unsigned* in, unsigned* out, int n, int steps) {
    // Apply one rule at the even indices, and the other at the odd ones.
}
