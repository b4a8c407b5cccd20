#include <float.h>

#include "course.h"

__global__ void softmax(float* x, int cols) {
    float* row = x + blockIdx.x * cols;
    float most = -FLT_MAX, sum = 0.f;
    for (int i = threadIdx.x; i < cols; i += 32) most = fmaxf(most, row[i]);
    for (int m = 16; m >= 1; m >>= 1) most = fmaxf(most, __shfl_xor_sync(0xffffffff, most, m));
    for (int i = threadIdx.x; i < cols; i += 32) sum += row[i] = expf(row[i] - most);
    for (int m = 16; m >= 1; m >>= 1) sum += __shfl_xor_sync(0xffffffff, sum, m);
    for (int i = threadIdx.x; i < cols; i += 32) row[i] = tanhf(row[i] / sum * 20);
}

int main() {
    float* x = random_array<float>(500);
    softmax<<<5, 32>>>(x, 100);
    show("softmax", x, 500);
}
