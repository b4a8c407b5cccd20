constexpr int THREADS = 128;

constexpr int WARPS = THREADS / 32;

// Combines a value from each thread of the block, and gives them all the result.
template <typename Combine>
__device__ float reduce(float value, float* of_warp, Combine combine) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value = combine(value, __shfl_xor_sync(0xffffffff, value, offset));
    }
    if (threadIdx.x % 32 == 0) {
        of_warp[threadIdx.x / 32] = value;
    }
    __syncthreads();
    value = of_warp[0];
    for (int warp = 1; warp < WARPS; warp++) {
        value = combine(value, of_warp[warp]);
    }
    return value;
}

__global__ void softmax(const float* in, float* out, int n) {
    __shared__ float maxima[WARPS];
    __shared__ float sums[WARPS];
    const float* row = in + blockIdx.x * n;

    float most = -INFINITY;
    for (int i = threadIdx.x; i < n; i += THREADS) {
        most = fmaxf(most, row[i]);
    }
    most = reduce(most, maxima, [](float a, float b) { return fmaxf(a, b); });

    float sum = 0;
    for (int i = threadIdx.x; i < n; i += THREADS) {
        sum += expf(row[i] - most);
    }
    sum = reduce(sum, sums, [](float a, float b) { return a + b; });

    float scale = 1 / sum;
    for (int i = threadIdx.x; i < n; i += THREADS) {
        out[blockIdx.x * n + i] = expf(row[i] - most) * scale;
    }
}
