__constant__ float table[32] = {1, 2, 3, 4, 5, 6, 7, 8};

// With `spread` 0 the lanes agree on each entry, and with 1 they all differ.
__global__ void look_up(float* out, int spread) {
    float sum = 0;
    for (int k = 0; k < 32; k++)
        sum += table[(k + spread * threadIdx.x) % 32];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
