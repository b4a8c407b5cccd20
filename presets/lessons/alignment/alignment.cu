__global__ void shifted_copy(const float* in, float* out, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + shift];
}
