// Fills and reads managed memory.
#include <cmath>
#include <cstdio>

int main() {
    const int n = 1 << 22;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) {
        x[i] = 1.0f;
        y[i] = 2.0f;
    }
    float worst = 0;
    for (int i = 0; i < n; i++) {
        worst = fmaxf(worst, fabsf(x[i] + y[i] - 3.0f));
    }
    printf("%g\n", worst);
}
