// low_occupancy. Blocks of one warp fill the SM's block slots first.
#include "buffers.h"
__global__ void follow(const int* next, int* out) {
    int at = THREAD;
    for (int s = 0; s < 4; s++) at = next[at] + (THREAD + 4096 * s) % (1 << 18);
    out[THREAD] = at;
}
int main() {
#ifdef FIXED
    follow<<<1024, 256>>>(zeros<int>(1 << 18), zeros<int>(1 << 18));
#else
    follow<<<8192, 32>>>(zeros<int>(1 << 18), zeros<int>(1 << 18)); // CAUSE
#endif
}
