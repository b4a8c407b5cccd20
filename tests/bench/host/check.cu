// Checks a result in the three usual ways.
#include <cmath>
#include <cstdio>
#include <cstdlib>

int main() {
    const int n = 1 << 21;
    float* a = (float*)malloc(n * sizeof(float));
    float* b = (float*)malloc(n * sizeof(float));
    float* c = (float*)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++) {
        a[i] = i;
        b[i] = 2 * i;
        c[i] = 3 * i;
    }
    int errors = 0;
    double worst = 0;
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < n; i++) {
            if (fabs(a[i] + b[i] - c[i]) > 1e-5) {
                printf("wrong at %d\n", i);
                return 1;
            }
        }
        for (int i = 0; i < n; i++) {
            if (c[i] != a[i] + b[i]) errors++;
        }
        for (int i = 0; i < n; i++) {
            double error = fabs(c[i] - 3.0 * a[i]);
            if (error > worst) worst = error;
        }
    }
    printf("%d %g\n", errors, worst);
}
