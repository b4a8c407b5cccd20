// Fills two arrays from their indices.
#include <cstdio>
#include <cstdlib>

int main() {
    const int n = 1 << 24;
    float* a = (float*)malloc(n * sizeof(float));
    float* b = (float*)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++) {
        a[i] = i % 100;
        b[i] = (i % 7) * 0.5f;
    }
    printf("%g %g\n", a[n - 1], b[n / 3]);
}
