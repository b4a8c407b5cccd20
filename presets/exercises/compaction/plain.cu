constexpr int THREADS = 256;

__global__ void keep_positive(const int* in, int* out, int* counts, int n) {
    int first = blockIdx.x * n;
    int i = threadIdx.x;
    if (i >= n) {
        return;
    }
    int place = 0;
    for (int j = 0; j < i; j++) {
        if (in[first + j] > 0) {
            place++;
        }
    }
    if (in[first + i] > 0) {
        out[first + place] = in[first + i];
        place++;
    }
    if (i == n - 1) {
        counts[blockIdx.x] = place;
    }
}
