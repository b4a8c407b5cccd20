// Bit `which` of a thread's number chooses its side: bit 0 splits every warp, and bit 5 none.
__global__ void two_paths(float* out, int which) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = i;
    if (i >> which & 1) {
        for (int step = 0; step < 16; step++)
            x = x * 0.5f + 1;
    } else {
        for (int step = 0; step < 16; step++)
            x = x * 0.25f - 1;
    }
    out[i] = x;
}
