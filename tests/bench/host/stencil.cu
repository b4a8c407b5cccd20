// Jacobi's iteration on a grid.
#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 1000;
    float* now = (float*)malloc(n * n * sizeof(float));
    float* next = (float*)calloc(n * n, sizeof(float));
    for (int i = 0; i < n * n; i++) {
        now[i] = i % 17;
    }
    for (int step = 0; step < 10; step++) {
        for (int y = 1; y < n - 1; y++) {
            for (int x = 1; x < n - 1; x++) {
                next[y * n + x] = 0.25f * (now[(y - 1) * n + x] + now[(y + 1) * n + x] +
                                           now[y * n + x - 1] + now[y * n + x + 1]);
            }
        }
        float* old = now;
        now = next;
        next = old;
    }
    printf("%g\n", now[n * n / 2 + n / 2]);
}
