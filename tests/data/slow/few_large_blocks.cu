// small_grid. Six blocks of 1,024 threads compute for a long time.
#include "buffers.h"
__global__ void iterate(float* data, int steps) {
    float a = data[THREAD], b = a + 1, c = a + 2, d = a + 3;
    for (int s = 0; s < steps; s++) a = a * b + 1, b = b * c + 1, c = c * d + 1, d = d * a + 1;
    data[THREAD] = a + b + c + d;
}
int main() {
#ifdef FIXED
    iterate<<<96, 64>>>(zeros<float>(6144), 1000);
#else
    iterate<<<6, 1024>>>(zeros<float>(6144), 1000); // CAUSE
#endif
}
