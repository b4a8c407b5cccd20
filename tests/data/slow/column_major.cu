// uncoalesced_access. A thread for each row weighs its elements.
#include "buffers.h"
__global__ void product(const float* matrix, float* y, int rows, int columns) {
    float sum = 0;
    for (int k = 0; k < columns; k++) {
#ifdef FIXED
        sum += matrix[k * rows + THREAD] * k;
#else
        sum += matrix[THREAD * columns + k] * k; // CAUSE
#endif
    }
    y[THREAD] = sum;
}
int main() { product<<<120, 256>>>(zeros<float>(30720 * 100), zeros<float>(30720), 30720, 100); }
