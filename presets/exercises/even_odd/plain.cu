__global__ void iterate(const unsigned* in, unsigned* out, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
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
