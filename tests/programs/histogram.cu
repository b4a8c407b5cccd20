#include "course.h"

#define BINS 7
__global__ void histogram(const char* text, unsigned length, unsigned* counts) {
    __shared__ unsigned own[BINS];
    if (threadIdx.x < BINS) own[threadIdx.x] = 0u;
    __syncthreads();
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += blockDim.x * gridDim.x) {
        int letter = text[i] - 'a';
        if (letter >= 0 && letter < 26) atomicAdd(&own[letter / 4], 1);
    }
    __syncthreads();
    if (threadIdx.x < BINS && own[threadIdx.x] > 0) atomicAdd(counts + threadIdx.x, own[threadIdx.x]);
}

int main() {
    unsigned* counts = zeros<unsigned>(BINS);
    histogram<<<4, 64>>>(random_array<char>(3000, 256), 3000, counts);
    show("counts", counts, BINS);
}
