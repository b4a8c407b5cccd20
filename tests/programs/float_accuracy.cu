// The device's functions of floats against the host's of doubles, over a sweep of sizes and signs.
#include <math.h>

#include "course.h"

#ifndef __CUDACC__
double sinpi(double x) { return x == trunc(x) ? 0 : sin(M_PI * fmod(x, 2)); }
double cospi(double x) { return sinpi(fmod(x, 2) + 0.5); }
double normcdf(double x) { return erfc(-x / sqrt(2)) / 2; }
float sinpif(float x) { return sinpi(x); }
float cospif(float x) { return cospi(x); }
float normcdff(float x) { return normcdf(x); }
#endif

const int kCount = 1024;
float *xs, *ys;

// Every other argument lies between -12 and 12, where the formulas change.
float argument(int i) {
    const double fraction = fmod(i * 0.6180339887, 1);
    return i % 2 ? 24 * fraction - 12 : exp2(i % 8 < 4 ? 260 * fraction - 133 : 8 * fraction - 1) * (i % 4 ? -1 : 1);
}

double ulps(float got, double exact) {
    if (got == (float)exact || (got != got && exact != exact)) return 0;
    int exponent;
    frexp(fmax(fabs(exact), 0x1p-126), &exponent);
    return got != got || exact != exact ? 1e9 : fabs(got - exact) / ldexp(1, exponent - 24);
}

// In units in the last place.
#define EACH(X) X(exp10, 2) X(expm1, 3) X(log1p, 1) X(cbrt, 1) X(sinh, 3) X(cosh, 2) X(asinh, 3) X(acosh, 4) X(atanh, 3) \
    X(erf, 2) X(erfc, 4) X(normcdf, 5) X(sinpi, 2) X(cospi, 2) X(tgamma, 5) X(lgamma, 6) X(diagonal, 3)
#define diagonal(x) hypot(x, (double)(float)(0.3f * (float)x))
#define diagonalf(x) hypotf(x, 0.3f * x)
#define KERNEL(name, bound) \
    __global__ void of_##name(const float* xs, float* ys) { ys[threadIdx.x] = name##f(xs[threadIdx.x]); }
EACH(KERNEL)

int main() {
    cudaMallocManaged(&xs, 4 * kCount), cudaMallocManaged(&ys, 4 * kCount);
    for (int i = 0; i < kCount; i++) xs[i] = argument(i);
    // Near its negative zeros, lgamma has no bound in CUDA either.
#define CHECK(name, bound) \
    of_##name<<<1, kCount>>>(xs, ys), cudaDeviceSynchronize(), puts(#name); \
    for (int i = 0; i < kCount; i++) { \
        const double error = ulps(ys[i], name((double)xs[i])); \
        if (error > bound && !(#name[0] == 'l' && #name[1] == 'g' && xs[i] > -10 && xs[i] < -2.26f)) printf("%a %g is %.1f off\n", xs[i], xs[i], error); \
    }
    EACH(CHECK)
}
