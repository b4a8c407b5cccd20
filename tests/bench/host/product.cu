// The reference product of two matrices.
#include <cstdio>
#include <cstdlib>

void multiply(const float* a, const float* b, float* c, int n) {
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[row * n + k] * b[k * n + column];
            }
            c[row * n + column] = sum;
        }
    }
}

int main(int argc, char** argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 300;
    float* a = (float*)malloc(n * n * sizeof(float));
    float* b = (float*)malloc(n * n * sizeof(float));
    float* c = (float*)malloc(n * n * sizeof(float));
    for (int i = 0; i < n * n; i++) {
        a[i] = i % 13;
        b[i] = i % 5;
    }
    multiply(a, b, c, n);
    printf("%g %g\n", c[0], c[n * n - 1]);
}
