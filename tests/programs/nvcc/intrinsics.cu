#include <cuComplex.h>

#include "../course.h"

__global__ void run(const int* in, int* whole, float* real) {
    int t = threadIdx.x, x = in[t] - (1 << 29);
    whole[t] = (__brev(x) >> 20) + __clz(x) + __ffs(x) + __popcll(x) + __mulhi(x, 12345) + __mul24(t, -3) + __sad(x & 255, 7, 1) +
               (__byte_perm(x, ~x, 0x5140) & 4095) + (__funnelshift_l(x, t, 7) & 4095) + __float2int_rd(t / -3.0f) + __dp4a(x, 0x01020304, 0) +
               __syncthreads_count(x > 0) + __syncthreads_or(t == 5) + (__match_any_sync(~0u, x & 3) >> 24) + __reduce_max_sync(~0u, x >> 22);
    real[t] = __saturatef(t / 20.0f) + __fdividef(t, 3) + __expf(t / 9.0f) + __sinf(t) + __fmul_rz(t, 0.1f) + __int_as_float(0x3f800000 + t) + __logf(t + 1) +
              cuCabsf(cuCdivf(cuCmulf(make_cuComplex(t, 1), make_cuComplex(2, -3)), cuConjf(make_cuComplex(1, t % 3))));
}

int main() {
    int* whole = zeros<int>(32);
    float* real = zeros<float>(32);
    run<<<1, 32>>>(random_array<int>(32, 1 << 30), whole, real);
    show("whole", whole, 32), show("real", real, 32);
}
