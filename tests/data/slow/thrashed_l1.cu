// cache_thrashing. Each warp sweeps its own 16 KiB four times, and all the warps of an SM do so at once.
#include "buffers.h"
__global__ void powers(const float* in, float* out, int sweeps) {
    const float* own = in + THREAD / 32 % 96 * 4096 + threadIdx.x % 32;
    float sum = 0;
#ifdef FIXED
    for (int i = 0; i < 4096; i += 32) {
        float v = own[i];
        for (int s = 0; s < 4; s++) sum += v * s;
    }
#else
    for (int s = 0; s < sweeps; s++) {
        for (int i = 0; i < 4096; i += 32) sum += own[i] * s; // CAUSE
    }
#endif
    out[THREAD] = sum;
}
int main() { powers<<<240, 256>>>(zeros<float>(96 * 4096), zeros<float>(1 << 16), 4); }
