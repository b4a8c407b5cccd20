constexpr int THREADS = 256;

__global__ void scan(const int* in, int* out, int n) {
    int first = blockIdx.x * n;
    int i = threadIdx.x;
    if (i < n) {
        int sum = 0;
        for (int j = 0; j <= i; j++) {
            sum += in[first + j];
        }
        out[first + i] = sum;
    }
}
