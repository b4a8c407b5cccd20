// local_memory. Each thread counts into an array by the value that it reads.
#include "buffers.h"
__global__ void tally(int* out, int steps) {
    unsigned seed = THREAD;
#ifdef FIXED
    __shared__ int all[4][256];
    for (int k = 0; k < 4; k++) all[k][threadIdx.x] = 0;
#define COUNT(k) all[k][threadIdx.x]
#else
    int counts[4] = {};
#define COUNT(k) counts[k]
#endif
    for (int s = 0; s < steps; s++) {
        seed = seed * 1664525 + 1013904223;
        COUNT(seed >> 30)++; // CAUSE
    }
    out[THREAD] = COUNT(0) + 2 * COUNT(1) + 3 * COUNT(2) + 5 * COUNT(3);
}
int main() { tally<<<480, 256>>>(zeros<int>(1 << 17), 48); }
