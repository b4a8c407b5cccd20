// divergence. Every third thread takes a long path, and the others another.
#include "buffers.h"
__global__ void either(float* data, int steps) {
    float v = data[THREAD];
#ifdef FIXED
    if (blockIdx.x % 3 == 0) {
#else
    if (threadIdx.x % 3 == 0) { // CAUSE
#endif
        for (int s = 0; s < steps; s++) v = __sinf(v) + 0.5f;
    } else {
        for (int s = 0; s < steps; s++) v = __expf(-v) * 0.5f;
    }
    data[THREAD] = v;
}
int main() { either<<<1920, 128>>>(zeros<float>(1 << 18), 48); }
