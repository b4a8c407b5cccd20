// double_precision. A polynomial's coefficients are doubles.
#include "buffers.h"
__global__ void curve(float* data) {
    float x = data[THREAD];
    for (int s = 0; s < 6; s++) {
#ifdef FIXED
        x = ((0.1f * x + 0.2f) * x + 0.3f) * x + 0.4f;
#else
        x = ((0.1 * x + 0.2) * x + 0.3) * x + 0.4; // CAUSE
#endif
    }
    data[THREAD] = x;
}
int main() { curve<<<2400, 256>>>(zeros<float>(2400 * 256)); }
