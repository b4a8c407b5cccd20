// cache_thrashing. Three passes go over an array that is larger than the L2.
#include "buffers.h"
__global__ void moments(const float4* in, float* out, int n, int passes) {
    const int stride = gridDim.x * blockDim.x;
    float sum = 0;
#ifdef FIXED
    for (int i = THREAD; i < n; i += stride) {
        float4 v = in[i];
        for (int p = 0; p < passes; p++) sum += (v.x + v.y + v.z + v.w) * p;
    }
#else
    for (int p = 0; p < passes; p++) {
        for (int i = THREAD; i < n; i += stride) {
            float4 v = in[i]; // CAUSE
            sum += (v.x + v.y + v.z + v.w) * p;
        }
    }
#endif
    out[THREAD] = sum;
}
int main() { moments<<<240, 256>>>(zeros<float4>(1 << 20), zeros<float>(1 << 16), 1 << 20, 3); }
