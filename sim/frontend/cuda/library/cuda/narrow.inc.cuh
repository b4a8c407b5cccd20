// A 16-bit floating-point type, its pair and their functions. It is included once for each type.
// Where the hardware has no instruction, as on the host, each result is a float that is rounded.
#define __NAMED(before, after) __JOIN(before, __NAME, after)
#define __PAIRED(before, after) __JOIN(__NAMED(before, 2), after, )
#define __RAW __JOIN(__ONE, _raw, )
#define __RAW_PAIR __JOIN(__TWO, _raw, )

struct __RAW {
    unsigned short x;
};
struct alignas(4) __RAW_PAIR {
    unsigned short x, y;
};

struct __ONE {
    __half_bits __bits;

    __ONE() = default;
    __ONE(__RAW raw) : __bits((__half_bits)raw.x) {}
    __ONE(float x) {
        if (__IS_NATIVE)
            asm("cvt.rn." __FORM ".f32 %0, %1;" : "=h"(__bits) : "f"(x));
        else
            __bits = (__half_bits)__NAMED(__narrow_to_, )(x);
    }
    __ONE(double x) {
        if (__HAS_ALL_FORMS)
            asm("cvt.rn." __FORM ".f64 %0, %1;" : "=h"(__bits) : "d"(x));
        else
            *this = __odd_float(x);
    }
    // A float holds every whole number that a half can come near.
#define __FROM_INTEGER(T) \
    __ONE(T x) : __ONE(__HAS_ALL_FORMS ? (float)x : __odd_float(__odd_double(x))) {}
    __FROM_INTEGER(int)
    __FROM_INTEGER(unsigned)
    __FROM_INTEGER(long)
    __FROM_INTEGER(unsigned long)
    __FROM_INTEGER(long long)
    __FROM_INTEGER(unsigned long long)
#define __TO_INTEGER(T)               \
    explicit operator T() const {     \
        return __saturated<T>(*this); \
    }
    __TO_INTEGER(char)
    __TO_INTEGER(signed char)
    __TO_INTEGER(unsigned char)
    __TO_INTEGER(short)
    __TO_INTEGER(unsigned short)
    __TO_INTEGER(int)
    __TO_INTEGER(unsigned)
    __TO_INTEGER(long)
    __TO_INTEGER(unsigned long)
    __TO_INTEGER(long long)
    __TO_INTEGER(unsigned long long)
    explicit operator bool() const {
        return (float)*this != 0;
    }
    explicit operator double() const {
        return (float)*this;
    }
    operator __RAW() const {
        return {(unsigned short)__bits};
    }
    operator float() const {
        if (!__op_on_device()) return __NAMED(__widen_, )((unsigned short)__bits);
        float x;
        asm(__WIDEN : "=f"(x) : "h"(__bits));
        return x;
    }
};
struct alignas(4) __TWO {
    __ONE x, y;

    __TWO() = default;
    __TWO(__ONE low, __ONE high) : x(low), y(high) {}
    __TWO(__RAW_PAIR raw) : x(__RAW{raw.x}), y(__RAW{raw.y}) {}
    operator __RAW_PAIR() const { return {__RAW(x).x, __RAW(y).x}; }
    unsigned& __word() { return *(unsigned*)this; }
};

#define __GIVES(R, name, parameters, ...) \
    R name parameters {                   \
        return __VA_ARGS__;               \
    }
// clang-format off
__GIVES(unsigned short, __NAMED(__, _as_ushort), (__ONE a), (unsigned short)a.__bits)
__GIVES(short, __NAMED(__, _as_short), (__ONE a), (unsigned short)a.__bits)
__GIVES(__ONE, __NAMED(__ushort_as_, ), (unsigned short bits), __RAW{bits})
__GIVES(__ONE, __NAMED(__short_as_, ), (short bits), __RAW{(unsigned short)bits})
__GIVES(__ONE, __NAMED(__float2, ), (float x), x)
__GIVES(__ONE, __NAMED(__double2, ), (double x), x)
__GIVES(float, __NAMED(__, 2float), (__ONE a), a)
__GIVES(signed char, __NAMED(__, 2char_rz), (__ONE a), (signed char)a)
__GIVES(unsigned char, __NAMED(__, 2uchar_rz), (__ONE a), (unsigned char)a)
__GIVES(__TWO, __PAIRED(make_, ), (__ONE x, __ONE y), {x, y})
__GIVES(__TWO, __PAIRED(__halves2, ), (__ONE x, __ONE y), {x, y})
__GIVES(__TWO, __PAIRED(__NAMED(__, 2), ), (__ONE x), {x, x})
__GIVES(__TWO, __PAIRED(__low2, ), (__TWO v), {v.x, v.x})
__GIVES(__TWO, __PAIRED(__high2, ), (__TWO v), {v.y, v.y})
__GIVES(__TWO, __PAIRED(__lows2, ), (__TWO a, __TWO b), {a.x, b.x})
__GIVES(__TWO, __PAIRED(__highs2, ), (__TWO a, __TWO b), {a.y, b.y})
__GIVES(__TWO, __lowhigh2highlow, (__TWO v), {v.y, v.x})
__GIVES(float2, __PAIRED(__, 2float2), (__TWO v), {v.x, v.y})
__GIVES(__ONE, __NAMED(__low2, ), (__TWO v), v.x)
__GIVES(__ONE, __NAMED(__high2, ), (__TWO v), v.y)
__GIVES(float, __low2float, (__TWO v), v.x)
__GIVES(float, __high2float, (__TWO v), v.y)
__TWO __PAIRED(__floats2, _rn)(float x, float y) {
    __TWO v;
#if __CUDA_ARCH__ >= 800
    if (__op_on_device())
        asm("cvt.rn." __FORM "x2.f32 %0, %1, %2;" : "=r"(v.__word()) : "f"(y), "f"(x));
    else
#endif
        v = {x, y};
    return v;
}
__GIVES(__TWO, __PAIRED(__float2, _rn), (float x), __PAIRED(__floats2, _rn)(x, x))
__GIVES(__TWO, __PAIRED(__float22, _rn), (float2 v), __PAIRED(__floats2, _rn)(v.x, v.y))

__ONE __NAMED(__towards_, )(double exact, int side) {
    const __ONE near = exact;
    return __RAW{__directed(__RAW(near).x, near, exact, side)};
}
#define __FROM(name, T)                                                                        \
    __GIVES(__ONE, __NAMED(name, _rn), (T x), x)                                            \
    __GIVES(__ONE, __NAMED(name, _rz), (T x), __NAMED(__towards_, )(__odd_double(x), 0))    \
    __GIVES(__ONE, __NAMED(name, _ru), (T x), __NAMED(__towards_, )(__odd_double(x), 1))    \
    __GIVES(__ONE, __NAMED(name, _rd), (T x), __NAMED(__towards_, )(__odd_double(x), -1))
#define __WHOLE(name, T)                                                                       \
    __FROM(__##name##2, T)                                                                     \
    __GIVES(T, __NAMED(__, 2##name##_rn), (__ONE a), __saturated<T>(rintf(a)))              \
    __GIVES(T, __NAMED(__, 2##name##_rz), (__ONE a), __saturated<T>(a))                     \
    __GIVES(T, __NAMED(__, 2##name##_ru), (__ONE a), __saturated<T>(ceilf(a)))              \
    __GIVES(T, __NAMED(__, 2##name##_rd), (__ONE a), __saturated<T>(floorf(a)))
__FROM(__float2, float)
__WHOLE(short, short) __WHOLE(ushort, unsigned short) __WHOLE(int, int) __WHOLE(uint, unsigned)
__WHOLE(ll, long long) __WHOLE(ull, unsigned long long)

// `text` gives the instruction for one value or, with "x2", for a pair.
#define __OF_PAIRS(name, pair, text, constant, in_floats)                                      \
    __ONE name(__ONE a, __ONE b) {                                                             \
        if (!__IS_NATIVE) return in_floats;                                                    \
        asm(text("") : "=h"(a.__bits) : "h"(a.__bits), "h"(b.__bits), "h"(constant));          \
        return a;                                                                              \
    }                                                                                          \
    __TWO pair(__TWO a, __TWO b) {                                                             \
        if (!__IS_NATIVE) return {name(a.x, b.x), name(a.y, b.y)};                             \
        asm(text("x2") : "=r"(a.__word())                                                      \
                       : "r"(a.__word()), "r"(b.__word()), "r"(constant * 0x10001U));          \
        return a;                                                                              \
    }
#if __HAS_SUMS
#define __SUM(name, fused, x) name "." __FORM x " %0, %1, %2;"
#else
// There is only the fused operation, and %3 is the constant that it needs.
#define __SUM(name, fused, x) "fma.rn." __FORM x " %0, " fused ";"
#endif
#define __ADD(x) __SUM("add", "%1, %3, %2", x)
#define __SUB(x) __SUM("sub", "%2, %3, %1", x)
#define __MUL(x) __SUM("mul", "%1, %2, %3", x)
// A named rounding keeps a product and a sum apart.
#define __ADD_RN(x) __SUM("add.rn", "%1, %3, %2", x)
#define __SUB_RN(x) __SUM("sub.rn", "%2, %3, %1", x)
#define __MUL_RN(x) __SUM("mul.rn", "%1, %2, %3", x)
#define __MIN(x) "min." __FORM x " %0, %1, %2;"
#define __MAX(x) "max." __FORM x " %0, %1, %2;"
#define __MIN_NAN(x) "min.NaN." __FORM x " %0, %1, %2;"
#define __MAX_NAN(x) "max.NaN." __FORM x " %0, %1, %2;"
__OF_PAIRS(__hadd, __hadd2, __ADD, 0x3f80, (float)a + (float)b)
__OF_PAIRS(__hsub, __hsub2, __SUB, 0xbf80, (float)a - (float)b)
__OF_PAIRS(__hmul, __hmul2, __MUL, 0x8000, (float)a * (float)b)
__OF_PAIRS(__hadd_rn, __hadd2_rn, __ADD_RN, 0x3f80, (float)a + (float)b)
__OF_PAIRS(__hsub_rn, __hsub2_rn, __SUB_RN, 0xbf80, (float)a - (float)b)
__OF_PAIRS(__hmul_rn, __hmul2_rn, __MUL_RN, 0x8000, (float)a * (float)b)
__OF_PAIRS(__hmin, __hmin2, __MIN, 0, fminf(a, b))
__OF_PAIRS(__hmax, __hmax2, __MAX, 0, fmaxf(a, b))
__OF_PAIRS(__hmin_nan, __hmin2_nan, __MIN_NAN, 0, isnan((float)a) || isnan((float)b) ? NAN : fminf(a, b))
__OF_PAIRS(__hmax_nan, __hmax2_nan, __MAX_NAN, 0, isnan((float)a) || isnan((float)b) ? NAN : fmaxf(a, b))
__GIVES(__ONE, __hdiv, (__ONE a, __ONE b), (float)a / (float)b)
__GIVES(__TWO, __h2div, (__TWO a, __TWO b), {__hdiv(a.x, b.x), __hdiv(a.y, b.y)})

#define __FUSED(suffix, modifier, in_doubles)                                                  \
    __device__ __ONE __hfma##suffix(__ONE a, __ONE b, __ONE c) {                               \
        const __ONE sum = fma((double)a, (double)b, (double)c);                                \
        if (!__IS_NATIVE) return in_doubles;                                                   \
        asm("fma.rn" modifier "." __FORM " %0, %1, %2, %3;"                                    \
            : "=h"(a.__bits) : "h"(a.__bits), "h"(b.__bits), "h"(c.__bits));                   \
        return a;                                                                              \
    }                                                                                          \
    __device__ __TWO __hfma2##suffix(__TWO a, __TWO b, __TWO c) {                              \
        if (!__IS_NATIVE) return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
        asm("fma.rn" modifier "." __FORM "x2 %0, %1, %2, %3;"                                  \
            : "=r"(a.__word()) : "r"(a.__word()), "r"(b.__word()), "r"(c.__word()));           \
        return a;                                                                              \
    }
__FUSED(, "", sum)
__FUSED(_relu, ".relu", __hmax_nan(sum, __ONE(0.f)))

__GIVES(__ONE, __clamped, (__ONE a), __hmin(__hmax(a, __ONE(0.f)), __ONE(1.f)))
__GIVES(__TWO, __clamped, (__TWO a), {__clamped(a.x), __clamped(a.y)})
#define __VARIANTS(name, T) __GIVES(T, name##_sat, (T a, T b), __clamped(name(a, b)))
__VARIANTS(__hadd, __ONE) __VARIANTS(__hsub, __ONE) __VARIANTS(__hmul, __ONE)
__VARIANTS(__hadd2, __TWO) __VARIANTS(__hsub2, __TWO) __VARIANTS(__hmul2, __TWO)
__GIVES(__device__ __ONE, __hfma_sat, (__ONE a, __ONE b, __ONE c), __clamped(__hfma(a, b, c)))
__GIVES(__device__ __TWO, __hfma2_sat, (__TWO a, __TWO b, __TWO c), __clamped(__hfma2(a, b, c)))

#define __SIGN(name, in_floats)                                                                \
    __ONE __h##name(__ONE a) {                                                                 \
        if (!__IS_NATIVE) return in_floats;                                                    \
        asm(#name "." __FORM " %0, %1;" : "=h"(a.__bits) : "h"(a.__bits));                     \
        return a;                                                                              \
    }                                                                                          \
    __TWO __h##name##2(__TWO a) {                                                              \
        if (!__IS_NATIVE) return {__h##name(a.x), __h##name(a.y)};                             \
        asm(#name "." __FORM "x2 %0, %1;" : "=r"(a.__word()) : "r"(a.__word()));               \
        return a;                                                                              \
    }
__SIGN(neg, -(float)a)
__SIGN(abs, fabsf(a))

#define __NARROW_TEST(name, in_floats)                                                                \
    bool __h##name(__ONE left, __ONE right) {                                                  \
        const float a = left, b = right;                                                       \
        bool holds = in_floats;                                                                \
        if (__HAS_ALL_FORMS)                                                               \
            asm("setp." #name "." __FORM " %0, %1, %2;"                                        \
                : "=b"(holds) : "h"(left.__bits), "h"(right.__bits));                          \
        return holds;                                                                          \
    }                                                                                          \
    __GIVES(bool, __hb##name##2, (__TWO a, __TWO b), __h##name(a.x, b.x) & __h##name(a.y, b.y)) \
    __GIVES(__TWO, __h##name##2, (__TWO a, __TWO b),                                        \
               {(float)__h##name(a.x, b.x), (float)__h##name(a.y, b.y)})                       \
    __GIVES(unsigned, __h##name##2_mask, (__TWO a, __TWO b),                                \
               (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0))
__NARROW_TEST(eq, a == b) __NARROW_TEST(ne, a < b || a > b) __NARROW_TEST(lt, a < b) __NARROW_TEST(le, a <= b)
__NARROW_TEST(gt, a > b) __NARROW_TEST(ge, a >= b) __NARROW_TEST(equ, !(a < b || a > b)) __NARROW_TEST(neu, a != b)
__NARROW_TEST(ltu, !(a >= b)) __NARROW_TEST(leu, !(a > b)) __NARROW_TEST(gtu, !(a <= b)) __NARROW_TEST(geu, !(a < b))
__GIVES(bool, __hisnan, (__ONE a), __hneu(a, a))
__GIVES(__TWO, __hisnan2, (__TWO a), __hneu2(a, a))
__GIVES(int, __hisinf, (__ONE a), ((float)a == INFINITY) - ((float)a == -INFINITY))

#define __OPERATOR(op, T, name)                                                                \
    __GIVES(T, operator op, (T a, T b), name(a, b))                                         \
    __GIVES(T&, operator op##=, (T& a, T b), a = name(a, b))
#define __COMPARISON(op, name)                                                                 \
    __GIVES(bool, operator op, (__ONE a, __ONE b), __h##name(a, b))                         \
    __GIVES(bool, operator op, (__TWO a, __TWO b), __hb##name##2(a, b))
#define __STEP(op, step)                                                                       \
    __GIVES(__ONE&, operator op, (__ONE& a), a += step)                                     \
    __GIVES(__TWO&, operator op, (__TWO& a), a += __TWO(step, step))                        \
    __ONE operator op(__ONE& a, int) { const __ONE old = a; return op a, old; }                \
    __TWO operator op(__TWO& a, int) { const __TWO old = a; return op a, old; }
__OPERATOR(+, __ONE, __hadd) __OPERATOR(-, __ONE, __hsub)
__OPERATOR(*, __ONE, __hmul) __OPERATOR(/, __ONE, __hdiv)
__OPERATOR(+, __TWO, __hadd2) __OPERATOR(-, __TWO, __hsub2)
__OPERATOR(*, __TWO, __hmul2) __OPERATOR(/, __TWO, __h2div)
__COMPARISON(==, eq) __COMPARISON(!=, neu) __COMPARISON(<, lt) __COMPARISON(<=, le)
__COMPARISON(>, gt) __COMPARISON(>=, ge)
__STEP(++, 1.f) __STEP(--, -1.f)
__GIVES(__ONE, operator+, (__ONE a), a) __GIVES(__ONE, operator-, (__ONE a), __hneg(a))
__GIVES(__TWO, operator+, (__TWO a), a) __GIVES(__TWO, operator-, (__TWO a), __hneg2(a))

#define __MATHS(name, in_floats)                                                               \
    __GIVES(__device__ __ONE, h##name, (__ONE a), in_floats)                                \
    __GIVES(__device__ __TWO, h2##name, (__TWO a), {h##name(a.x), h##name(a.y)})
__MATHS(sqrt, sqrtf(a)) __MATHS(rsqrt, rsqrtf(a)) __MATHS(rcp, 1 / (float)a)
__MATHS(exp, expf(a)) __MATHS(exp2, exp2f(a)) __MATHS(exp10, __exp10f(a))
__MATHS(log, __logf(a)) __MATHS(log2, __log2f(a)) __MATHS(log10, __log10f(a))
__MATHS(sin, sinf(a)) __MATHS(cos, cosf(a)) __MATHS(tanh, tanhf(a))
__MATHS(floor, floorf(a)) __MATHS(ceil, ceilf(a)) __MATHS(trunc, truncf(a)) __MATHS(rint, rintf(a))

#define __NARROW_SHUFFLE(name)                                                                 \
    __device__ __TWO name(unsigned mask, __TWO v, int lane, int width = 32) {                  \
        return v.__word() = name(mask, v.__word(), lane, width), v;                            \
    }                                                                                          \
    __GIVES(__device__ __ONE, name, (unsigned mask, __ONE v, int lane, int width = 32),     \
               name(mask, __TWO(v, v), lane, width).x)
__NARROW_SHUFFLE(__shfl_sync) __NARROW_SHUFFLE(__shfl_up_sync)
__NARROW_SHUFFLE(__shfl_down_sync) __NARROW_SHUFFLE(__shfl_xor_sync)

// Before Hopper, a bfloat16 is added by a loop of compare-and-swap.
#if __CUDA_ARCH__ >= 900
#define __ADDS_ATOMICALLY true
#else
#define __ADDS_ATOMICALLY __HAS_ALL_FORMS
#endif
#define __ATOMIC_SUM(T, Bits, x, t)                                                            \
    __device__ T atomicAdd(T* address, T value) {                                              \
        T old;                                                                                 \
        Bits& bits = *(Bits*)&old;                                                             \
        if (__ADDS_ATOMICALLY) {                                                               \
            asm volatile("atom%s.add.noftz." __FORM x " %0, [%1], %2;"                         \
                         : "=" t(bits) : "p"(address), t(*(Bits*)&value) : "memory");          \
            return old;                                                                        \
        }                                                                                      \
        for (old = *address;;) {                                                               \
            const T sum = old + value;                                                         \
            const Bits expected = bits;                                                        \
            bits = atomicCAS((Bits*)address, expected, *(const Bits*)&sum);                    \
            if (bits == expected) return old;                                                  \
        }                                                                                      \
    }
__ATOMIC_SUM(__ONE, unsigned short, "", "h")
__ATOMIC_SUM(__TWO, unsigned, "x2", "r")
// clang-format on

#undef __NAME
#undef __ONE
#undef __TWO
#undef __FORM
#undef __IS_NATIVE
#undef __HAS_ALL_FORMS
#undef __WIDEN
#undef __HAS_SUMS
#undef __SUM
