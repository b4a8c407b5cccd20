// tail_effect. There are two blocks more than SMs, and each fills one.
#include "buffers.h"
__global__ void spin(float* data, int steps) {
    float a = data[THREAD], b = a + 1;
    for (int s = 0; s < steps; s++) a = __sinf(a), b = __cosf(b);
    data[THREAD] = a + b;
}
int main() {
    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, 0);
    const int n = (gpu.multiProcessorCount + 2) * 1024;
#ifdef FIXED
    spin<<<n / 128, 128>>>(zeros<float>(n), 96);
#else
    spin<<<n / 1024, 1024>>>(zeros<float>(n), 96); // CAUSE
#endif
}
