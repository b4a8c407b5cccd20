__global__ void reverse(const int* in, int* out, int n) {
    if (threadIdx.x == 0) {
        for (int i = 0; i < n; i++) {
            out[i] = in[n - 1 - i];
        }
    }
}
