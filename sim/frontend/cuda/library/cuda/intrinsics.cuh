// Functions that are one PTX instruction. Each names its result's type and register, then its
// operands'.
#define __PTX_1(name, text, R, r, A, a)              \
    __device__ R name(A x) {                         \
        R result;                                    \
        asm(text " %0, %1;" : "=" r(result) : a(x)); \
        return result;                               \
    }
#define __PTX_2(name, text, T, t)                         \
    __device__ T name(T x, T y) {                         \
        asm(text " %0, %1, %2;" : "=" t(x) : t(x), t(y)); \
        return x;                                         \
    }
#define __PTX_3(name, text, T, t)                                   \
    __device__ T name(T x, T y, T z) {                              \
        asm(text " %0, %1, %2, %3;" : "=" t(x) : t(x), t(y), t(z)); \
        return x;                                                   \
    }

__PTX_1(__popc, "popc.b32", int, "r", unsigned, "r")
__PTX_1(__popcll, "popc.b64", int, "r", unsigned long long, "l")
__PTX_1(__clz, "clz.b32", int, "r", int, "r")
__PTX_1(__clzll, "clz.b64", int, "r", long long, "l")
__PTX_1(__brev, "brev.b32", unsigned, "r", unsigned, "r")
__PTX_1(__brevll, "brev.b64", unsigned long long, "l", unsigned long long, "l")
__PTX_1(__saturatef, "cvt.sat.f32.f32", float, "f", float, "f")
__PTX_2(__mul24, "mul24.lo.s32", int, "r")
__PTX_2(__umul24, "mul24.lo.u32", unsigned, "r")
__PTX_2(__mulhi, "mul.hi.s32", int, "r")
__PTX_2(__umulhi, "mul.hi.u32", unsigned, "r")
__PTX_2(__mul64hi, "mul.hi.s64", long long, "l")
__PTX_3(__signed_sad, "sad.s32", int, "r")
__PTX_3(__usad, "sad.u32", unsigned, "r")
__PTX_3(__dp4a, "dp4a.s32.s32", int, "r")
__PTX_3(__dp4a, "dp4a.u32.u32", unsigned, "r")
__PTX_3(__permute_bytes, "prmt.b32", unsigned, "r")
__PTX_3(__fns, "fns.b32", unsigned, "r")
__PTX_3(__funnelshift_l, "shf.l.wrap.b32", unsigned, "r")
__PTX_3(__funnelshift_r, "shf.r.wrap.b32", unsigned, "r")
__PTX_3(__funnelshift_lc, "shf.l.clamp.b32", unsigned, "r")
__PTX_3(__funnelshift_rc, "shf.r.clamp.b32", unsigned, "r")
__device__ unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    return __permute_bytes(x, y, selector & 0x7777);
}
__device__ unsigned __sad(int x, int y, unsigned addend) {
    return __signed_sad(x, y, addend);
}
__device__ int __ffs(int x) {
    return 32 - __clz(x & -(unsigned)x);
}
__device__ int __ffsll(long long x) {
    return 64 - __clzll(x & -(unsigned long long)x);
}
__device__ int __hadd(int x, int y) {
    return (x & y) + ((x ^ y) >> 1);
}
__device__ int __double2hiint(double x) {
    return __double_as_longlong(x) >> 32;
}
__device__ int __double2loint(double x) {
    return __double_as_longlong(x);
}
__device__ double __hiloint2double(int high, int low) {
    return __longlong_as_double((uint64_t)high << 32 | (unsigned)low);
}

// CUDA's suffix for a rounding mode, and PTX's.
#define __ROUNDED(s, mode)                                                         \
    __PTX_2(__fadd_##s, "add." mode ".f32", float, "f")                            \
    __PTX_2(__fsub_##s, "sub." mode ".f32", float, "f")                            \
    __PTX_2(__fmul_##s, "mul." mode ".f32", float, "f")                            \
    __PTX_2(__fdiv_##s, "div." mode ".f32", float, "f")                            \
    __PTX_3(__fmaf_##s, "fma." mode ".f32", float, "f")                            \
    __PTX_1(__frcp_##s, "rcp." mode ".f32", float, "f", float, "f")                \
    __PTX_1(__fsqrt_##s, "sqrt." mode ".f32", float, "f", float, "f")              \
    __PTX_2(__dadd_##s, "add." mode ".f64", double, "d")                           \
    __PTX_2(__dsub_##s, "sub." mode ".f64", double, "d")                           \
    __PTX_2(__dmul_##s, "mul." mode ".f64", double, "d")                           \
    __PTX_2(__ddiv_##s, "div." mode ".f64", double, "d")                           \
    __PTX_3(__fma_##s, "fma." mode ".f64", double, "d")                            \
    __PTX_1(__drcp_##s, "rcp." mode ".f64", double, "d", double, "d")              \
    __PTX_1(__dsqrt_##s, "sqrt." mode ".f64", double, "d", double, "d")            \
    __PTX_1(__float2int_##s, "cvt." mode "i.s32.f32", int, "r", float, "f")        \
    __PTX_1(__float2uint_##s, "cvt." mode "i.u32.f32", unsigned, "r", float, "f")  \
    __PTX_1(__float2ll_##s, "cvt." mode "i.s64.f32", long long, "l", float, "f")   \
    __PTX_1(__double2int_##s, "cvt." mode "i.s32.f64", int, "r", double, "d")      \
    __PTX_1(__double2ll_##s, "cvt." mode "i.s64.f64", long long, "l", double, "d") \
    __PTX_1(__int2float_##s, "cvt." mode ".f32.s32", float, "f", int, "r")         \
    __PTX_1(__uint2float_##s, "cvt." mode ".f32.u32", float, "f", unsigned, "r")   \
    __PTX_1(__double2float_##s, "cvt." mode ".f32.f64", float, "f", double, "d")
__ROUNDED(rn, "rn")
__ROUNDED(rz, "rz")
__ROUNDED(ru, "rp")
__ROUNDED(rd, "rm")
__device__ double __int2double_rn(int x) {
    return x;
}

template <class T>
__device__ T __ldg(const T* address) {
    return __op_read_only(address);
}
// Loads and stores of 1 to 16 bytes that say how their lines are to be cached.
// clang-format off
#define __FITS_A_HINT static_assert(sizeof(T) <= 16 && sizeof(T) == alignof(T), \
                                    "a cache hint needs a number, or a vector of two or four")
#define __HINTED_LOAD(hint)                                                                        \
    template <class T>                                                                             \
    __device__ T __ld##hint(const T* address) {                                                    \
        __FITS_A_HINT;                                                                             \
        T value;                                                                                   \
        unsigned* const w = (unsigned*)&value;                                                     \
        if constexpr (sizeof(T) == 1)                                                              \
            asm volatile("ld%s." #hint ".u8 %0, [%1];" : "=r"(*(unsigned char*)w) : "p"(address) : "memory"); \
        else if constexpr (sizeof(T) == 2)                                                         \
            asm volatile("ld%s." #hint ".u16 %0, [%1];" : "=h"(*(__half_bits*)w) : "p"(address) : "memory"); \
        else if constexpr (sizeof(T) == 4)                                                         \
            asm volatile("ld%s." #hint ".u32 %0, [%1];" : "=r"(w[0]) : "p"(address) : "memory");   \
        else if constexpr (sizeof(T) == 8)                                                         \
            asm volatile("ld%s." #hint ".v2.u32 {%0, %1}, [%2];"                                   \
                         : "=r"(w[0]), "=r"(w[1]) : "p"(address) : "memory");                      \
        else                                                                                       \
            asm volatile("ld%s." #hint ".v4.u32 {%0, %1, %2, %3}, [%4];"                           \
                         : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3]) : "p"(address) : "memory"); \
        return value;                                                                              \
    }
#define __HINTED_STORE(hint)                                                                       \
    template <class T>                                                                             \
    __device__ void __st##hint(T* address, decltype(T()) value) {                                  \
        __FITS_A_HINT;                                                                             \
        unsigned* const w = (unsigned*)&value;                                                     \
        if constexpr (sizeof(T) == 1)                                                              \
            asm volatile("st%s." #hint ".u8 [%0], %1;" :: "p"(address), "r"(*(unsigned char*)w) : "memory"); \
        else if constexpr (sizeof(T) == 2)                                                         \
            asm volatile("st%s." #hint ".u16 [%0], %1;" :: "p"(address), "h"(*(__half_bits*)w) : "memory"); \
        else if constexpr (sizeof(T) == 4)                                                         \
            asm volatile("st%s." #hint ".u32 [%0], %1;" :: "p"(address), "r"(w[0]) : "memory");    \
        else if constexpr (sizeof(T) == 8)                                                         \
            asm volatile("st%s." #hint ".v2.u32 [%0], {%1, %2};"                                   \
                         :: "p"(address), "r"(w[0]), "r"(w[1]) : "memory");                        \
        else                                                                                       \
            asm volatile("st%s." #hint ".v4.u32 [%0], {%1, %2, %3, %4};"                           \
                         :: "p"(address), "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]) : "memory");  \
    }
__HINTED_LOAD(ca) __HINTED_LOAD(cg) __HINTED_LOAD(cs) __HINTED_LOAD(lu) __HINTED_LOAD(cv)
__HINTED_STORE(wb) __HINTED_STORE(cg) __HINTED_STORE(cs) __HINTED_STORE(wt)
    // clang-format on

    int __builtin_popcountll(unsigned long long x) {
    int count = 0;
    for (; x; x &= x - 1) count++;
    return count;
}
int __builtin_popcount(unsigned x) {
    return __builtin_popcountll(x);
}
__host__ int __builtin_ctz(unsigned x) {
    return __builtin_popcount((x & -x) - 1);
}
int __builtin_clz(unsigned x) {
    int count = 32;
    for (; x; x >>= 1) count--;
    return count;
}
