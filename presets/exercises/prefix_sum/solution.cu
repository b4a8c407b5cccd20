constexpr int THREADS = 256;

__global__ void scan(const int* in, int* out, int n) {
    __shared__ int totals[THREADS / 32];
    int first = blockIdx.x * n;
    int i = threadIdx.x;
    int lane = i % 32;
    int warp = i / 32;

    // Each warp scans its own 32 elements.
    int sum = i < n ? in[first + i] : 0;
    for (int offset = 1; offset < 32; offset *= 2) {
        int before = __shfl_up_sync(0xffffffff, sum, offset);
        if (lane >= offset) {
            sum += before;
        }
    }
    if (lane == 31) {
        totals[warp] = sum;
    }
    __syncthreads();

    for (int earlier = 0; earlier < warp; earlier++) {
        sum += totals[earlier];
    }
    if (i < n) {
        out[first + i] = sum;
    }
}
