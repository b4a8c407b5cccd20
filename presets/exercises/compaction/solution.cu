constexpr int THREADS = 256;

__global__ void keep_positive(const int* in, int* out, int* counts, int n) {
    __shared__ int kept[THREADS / 32];
    int first = blockIdx.x * n;
    int i = threadIdx.x;
    int lane = i % 32;
    int warp = i / 32;

    int value = i < n ? in[first + i] : 0;
    unsigned votes = __ballot_sync(0xffffffff, value > 0);
    if (lane == 0) {
        kept[warp] = __popc(votes);
    }
    __syncthreads();

    // An element's place is the number that earlier warps and lower lanes keep.
    int before = 0;
    for (int earlier = 0; earlier < warp; earlier++) {
        before += kept[earlier];
    }
    if (value > 0) {
        unsigned lower_lanes = (1u << lane) - 1;
        out[first + before + __popc(votes & lower_lanes)] = value;
    }
    if (i == THREADS - 1) {
        counts[blockIdx.x] = before + __popc(votes);
    }
}
