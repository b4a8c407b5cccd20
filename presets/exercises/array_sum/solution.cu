// Lane 0 gets the sum over the warp.
__device__ int warp_sum(int value) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_down_sync(0xffffffff, value, offset);
    }
    return value;
}

__global__ void sum(const int* in, int* total, int n) {
    int threads = gridDim.x * blockDim.x;
    int mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        mine += in[i];
    }
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0) {
        atomicAdd(total, mine);
    }
}
