__device__ unsigned next_bin(unsigned& state) {
    state = state * 1664525 + 1013904223;
    return state >> 29;
}

template <bool indexed>
__global__ void count(int* out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = i * 2654435761u;
    int bins[8] = {};
    for (int value = 0; value < 32; value++) {
        unsigned bin = next_bin(state);
        if constexpr (indexed) {
            bins[bin]++;
        } else {
#pragma unroll
            for (int k = 0; k < 8; k++)
                bins[k] += bin == k;
        }
    }
#pragma unroll
    for (int k = 0; k < 8; k++)
        out[k * gridDim.x * blockDim.x + i] = bins[k];
}

template __global__ void count<true>(int*);
template __global__ void count<false>(int*);
