// Fills two arrays with sines and cosines.
#include <cmath>
#include <cstdio>
#include <cstdlib>

int main() {
    const int n = 1 << 22;
    float* a = (float*)malloc(n * sizeof(float));
    float* b = (float*)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++) {
        a[i] = sinf(i) * sinf(i);
        b[i] = cosf(i * 0.001f);
    }
    printf("%g %g\n", a[n - 1], b[n / 3]);
}
