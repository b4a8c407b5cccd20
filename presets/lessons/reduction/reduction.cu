__global__ void interleaved(const int* in, int* total) {
    __shared__ int part[256];
    unsigned t = threadIdx.x;
    part[t] = in[blockIdx.x * 256 + t];
    __syncthreads();
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        if (t % (2 * stride) == 0)
            part[t] += part[t + stride];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(total, part[0]);
}

__global__ void packed(const int* in, int* total) {
    __shared__ int part[256];
    unsigned t = threadIdx.x;
    part[t] = in[blockIdx.x * 256 + t];
    __syncthreads();
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride)
            part[t] += part[t + stride];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(total, part[0]);
}

__global__ void shuffled(const int* in, int* total) {
    __shared__ int part[8];
    unsigned t = threadIdx.x;
    int sum = in[blockIdx.x * 256 + t];
    for (int gap = 16; gap > 0; gap /= 2)
        sum += __shfl_down_sync(~0u, sum, gap);
    if (t % 32 == 0)
        part[t / 32] = sum;
    __syncthreads();
    if (t == 0) {
        for (int warp = 1; warp < 8; warp++)
            sum += part[warp];
        atomicAdd(total, sum);
    }
}
