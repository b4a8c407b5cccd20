#include "course.h"

typedef float DATA_TYPE;
__global__ void gemm(int ni, int nk, DATA_TYPE alpha, DATA_TYPE* a, DATA_TYPE* b, DATA_TYPE* c) {
    int j = threadIdx.x, i = blockIdx.x, k;
    if ((i < ni) && (j < ni)) {
        c[i * ni + j] *= 3;
        for (k = 0; k < nk; k++) c[i * ni + j] += alpha * a[i * nk + k] * b[k * ni + j];
    }
}
// The two pointers may be one, so nothing may be kept in a register.
__global__ void overlapping(int* to, int* from, int n) {
    for (int k = n - 1; k >= 0; k -= 2) *to += from[k];
}

int main() {
    float *a = random_array<float>(400), *b = random_array<float>(400), *c = random_array<float>(400);
    for (int nk = 0; nk < 10; nk++) gemm<<<20, 32>>>(20, nk, 2, a, b, c);
    int* data = random_array<int>(21);
    overlapping<<<1, 1>>>(data + 8, data, 21);
    show("c", c, 400), show("data", data, 21);
}
