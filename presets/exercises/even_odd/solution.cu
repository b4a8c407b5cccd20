__global__ void iterate(const unsigned* in, unsigned* out, int n, int steps) {
    // Warps 0 to 3 take the block's even indices, and warps 4 to 7 its odd ones.
    int i = blockIdx.x * 256 + threadIdx.x % 128 * 2 + threadIdx.x / 128;
    if (i >= n) {
        return;
    }
    unsigned x = in[i];
    if (i % 2 == 0) {
        for (int step = 0; step < steps; step++) {
            x = x * x + 1;
        }
    } else {
        for (int step = 0; step < steps; step++) {
            x = x ^ (x >> 1);
        }
    }
    out[i] = x;
}
