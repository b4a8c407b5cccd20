#include "course.h"

__global__ void saxpy(int n, float a, const float* __restrict__ x, float* __restrict__ y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] = a * x[i] + y[i];
}

int main(void) {
    const int N = 1 << 12;
    float *x = random_array<float>(N), *y = random_array<float>(N);
    saxpy<<<3, 96>>>(N - 5, 2.0f, x, y);
    show("y", y, N);
}
