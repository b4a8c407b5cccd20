__global__ void reverse(const int* in, int* out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        out[i] = in[n - 1 - i];
    }
}
