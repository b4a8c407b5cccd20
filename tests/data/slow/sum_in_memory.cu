// missed_reuse. A running sum is kept in global memory.
#include "buffers.h"
__global__ void columns(const float* in, float* out, int width, int height) {
#ifdef FIXED
    float sum = 0;
    for (int y = 0; y < height; y++) sum += in[y * width + THREAD];
    out[THREAD] = sum;
#else
    for (int y = 0; y < height; y++) out[THREAD] += in[y * width + THREAD]; // CAUSE
#endif
}
int main() { columns<<<240, 256>>>(zeros<float>(16 * 61440), zeros<float>(61440), 61440, 16); }
