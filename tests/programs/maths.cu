#include <math.h>

#include "course.h"

#define EACH(X) X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(sin) X(cos) X(tan) X(atan) X(sinh) X(cosh) X(tanh) \
    X(asinh) X(cbrt) X(erf) X(erfc) X(tgamma) X(lgamma) X(floor) X(ceil) X(round) X(rint) X(sqrt)
#define STORE(f) *out++ = f(x);
template <class T>
__host__ __device__ void evaluate(T x, T* out) {
    EACH(STORE)
    *out++ = asin(1 / (1 + x)), *out++ = acos(-1 / (1 + x)), *out++ = atan2(-x, T(-2)), *out++ = pow(x, T(3.3));
    *out++ = pow(-x, T(3)), *out++ = fmod(100 * x, T(7)), *out++ = hypot(x, T(3)), *out++ = sin(x * T(1e12));
}
template <class T> __global__ void run(T x, T* out) { evaluate(x, out); }

template <class T>
void compare(const char* format) {
    T host[33], *device;
    cudaMallocManaged(&device, sizeof host);
    for (T x : {0.03125, 0.75, 2.5, 11.25}) {
        run<<<1, 1>>>(x, device);
        cudaDeviceSynchronize();
        evaluate(x, host);
        for (const T* values : {host + 0, device}) {
            for (int i = 0; i < 33; i++) printf(format, values[i]);
            puts("");
        }
    }
}

int main() {
    compare<float>("%.4g "), compare<double>("%.12g ");
    printf("%d %d %d %g %g %d\n", (int)pow(10, 2), (int)pow(3, 15), (int)log2(1 << 20), log10(1000), pow(2, -1), isnan(sqrt(-1.0)) && isinf(log(0)));
}
