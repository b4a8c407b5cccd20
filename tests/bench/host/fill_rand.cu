// Fills an array from rand().
#include <cstdio>
#include <cstdlib>

int main() {
    const int n = 1 << 24;
    float* a = (float*)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++) {
        a[i] = rand() / (float)RAND_MAX;
    }
    printf("%g %g\n", a[n - 1], a[n / 3]);
}
