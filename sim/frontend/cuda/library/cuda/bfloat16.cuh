// cuda_bf16.h: what is particular to bfloat16. narrow.inc.cuh has the rest.
#include "cuda/half.cuh"

unsigned short __narrow_to_bfloat16(float x) {
    const unsigned bits = __float_as_uint(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
float __widen_bfloat16(unsigned short bits) {
    return __uint_as_float((unsigned)bits << 16);
}

#define __NAME bfloat16
#define __ONE __nv_bfloat16
#define __TWO __nv_bfloat162
#define __FORM "bf16"
#if __CUDA_ARCH__ >= 800
#define __IS_NATIVE __op_on_device()
#else
#define __IS_NATIVE false
#endif
#define __HAS_ALL_FORMS false
#define __WIDEN "mov.b32 %0, {0, %1};"
#define __HAS_SUMS (__CUDA_ARCH__ >= 900)
#include "cuda/narrow.inc.cuh"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
