// transfer_bound. The state comes back after every step, and only the last is wanted.
#include "buffers.h"
__global__ void decay(float* state) { state[THREAD] = 0.5f * state[THREAD] + 1; }
int main() {
    static float host[1 << 19];
    float* state = zeros<float>(1 << 19);
    for (int s = 0; s < 6; s++) {
        decay<<<2048, 256>>>(state);
#ifndef FIXED
        cudaMemcpy(host, state, sizeof host, cudaMemcpyDeviceToHost); // CAUSE
#endif
    }
#ifdef FIXED
    cudaMemcpy(host, state, sizeof host, cudaMemcpyDeviceToHost);
#endif
}
