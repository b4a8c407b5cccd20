#include "course.h"

__global__ void radix(unsigned short* keys) {
    __shared__ unsigned short held[64];
    __shared__ bool ones[64];
    const int t = threadIdx.x;
    unsigned short key = keys[t];
    for (char bit = 0; bit != 12; ++bit) {
        ones[t] = key >> bit & 1;
        __syncthreads();
        int before = 0, all = 0;
        for (int i = 0; i < blockDim.x; i++) all += ones[i], before += ones[i] && i < t;
        held[ones[t] ? 64 - all + before : t - before] = key;
        __syncthreads();
        key = held[t];
    }
    keys[t] = key;
}

int main() {
    unsigned short* keys = random_array<unsigned short>(64, 4096);
    radix<<<1, 64>>>(keys);
    show("sorted", keys, 64);
}
