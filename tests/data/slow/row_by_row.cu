// transfer_bound. A matrix goes to the device one row at a time.
#include "buffers.h"
__global__ void twice(float* data) { data[THREAD] *= 2; }
int main() {
    static float host[256][256];
    float* data = zeros<float>(1 << 16);
#ifdef FIXED
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
#else
    for (int y = 0; y < 256; y++) cudaMemcpy(data + 256 * y, host[y], 1024, cudaMemcpyHostToDevice); // CAUSE
#endif
    twice<<<256, 256>>>(data);
}
