// integer_division. A ring's index wraps by a remainder.
#include "buffers.h"
__global__ void ring(int* out, int size, int steps) {
    int at = threadIdx.x, sum = 0;
    for (int s = 0; s < steps; s++) {
#ifdef FIXED
        at = at + 1 == size ? 0 : at + 1;
#else
        at = (at + 1) % size; // CAUSE
#endif
        sum += at;
    }
    out[THREAD] = sum;
}
int main() { ring<<<480, 256>>>(zeros<int>(1 << 17), 1000, 64); }
