// cuda_fp16.h: what is particular to halves. narrow.inc.cuh has the rest.
#include "cuda/narrow.cuh"

unsigned short __narrow_to_half(float x) {
    const unsigned size = __float_as_uint(x) & INT_MAX, sign = __float_as_uint(x) >> 16 & 0x8000;
    if (size >= 0x477ff000) return size > 0x7f800000 ? 0x7fff : sign | 0x7c00;
    // The last place of 0.5f is that of a subnormal half.
    if (size < 0x38800000) return sign | (__float_as_uint(fabsf(x) + 0.5f) - 0x3f000000);
    return sign | (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
}
float __widen_half(unsigned short bits) {
    const unsigned size = (bits & 0x7fff) << 13;
    if (size > 0x0f800000) return bits & 0x8000 ? -NAN : NAN;
    return copysignf(size == 0x0f800000 ? INFINITY : __uint_as_float(size) * 0x1p112f,
                     __uint_as_float((unsigned)bits << 16));
}

#define __NAME half
#define __ONE __half
#define __TWO __half2
#define __FORM "f16"
#define __IS_NATIVE __op_on_device()
#define __HAS_ALL_FORMS __op_on_device()
#define __WIDEN "cvt.f32.f16 %0, %1;"
#define __HAS_SUMS 1
#include "cuda/narrow.inc.cuh"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
