// Floating-point arithmetic. The plain forms vectorise; the others read their modifiers by lane.
#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#include "functional/compute/lanewise.h"
#include "functional/compute/values.h"
#include "support/fp/arithmetic.h"
#include "support/fp/transcendental.h"

namespace warpscope::compute {
namespace {

// clang-format off
template <class T> T add(T a, T b) { return a + b; }
template <class T> T subtract(T a, T b) { return a - b; }
template <class T> T multiply(T a, T b) { return a * b; }
template <class T> T divide(T a, T b) { return a / b; }
template <class T> T root(T a) { return std::sqrt(a); }
float reciprocal(float a) { return 1 / a; }
float reciprocal_root(float a) { return static_cast<float>(1 / std::sqrt(static_cast<double>(a))); }
template <class T> T negate(T a) { return -a; }
template <class T> T absolute(T a) { return std::fabs(a); }
template <class T> T host_fma(T a, T b, T c) { return std::fma(a, b, c); }
template <class T, T (*kFma)(T, T, T)> T product_less(T a, T b, T c) { return kFma(a, b, -c); }
template <class T, T (*kFma)(T, T, T)> T less_product(T a, T b, T c) { return kFma(-a, b, c); }
// clang-format on

template <class T>
T portable_fma(T a, T b, T c) {
    if constexpr (std::is_same_v<T, float>) {
        return fp::fma_through_double(a, b, c);
    } else {
        return fp::fma(a, b, c, fp::Round::Nearest);
    }
}

[[gnu::flatten]] void guess_double_fma(const Instruction& instruction, const Registers& registers,
                                       LaneMask lanes) {
    const auto guess_for = lane_function<fp::guess_fma>(instruction, registers);
    std::array<Row, 2> results;
    const LaneMask doubtful = lanes_where([&](unsigned lane) {
        const fp::Guess guess = guess_for(lane);
        results[0][lane] = static_cast<std::uint32_t>(fp::bits_of(guess.value));
        results[1][lane] = static_cast<std::uint32_t>(fp::bits_of(guess.value) >> 32);
        return guess.doubt;
    });
    if ((doubtful & lanes) != 0) {
        return run_baseline<portable_fma<double>>(instruction, registers, lanes);
    }
    Row* destination = registers.write(instruction.destinations[0]);
    blend(destination[0], results[0], lanes);
    blend(destination[1], results[1], lanes);
}

#ifdef __wasm_simd128__
/// Rounds to a double and then to a float. That can be wrong only where the double lies midway
/// between two floats, whose place among its bits is known unless the result is subnormal. It is
/// spelled out because clang narrows doubles one at a time.
void guess_single_fma(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    constexpr int kLostBits = fp::Double::kFractionBits - fp::Single::kFractionBits;
    const auto sums_at = [a = registers.read(instruction.sources[0]),
                          b = registers.read(instruction.sources[1]),
                          c = registers.read(instruction.sources[2])](unsigned lane) {
        const auto widened = [lane](const Row* row) {
            return wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(&(*row)[lane]));
        };
        return wasm_f64x2_add(wasm_f64x2_mul(widened(a), widened(b)), widened(c));
    };
    Row results;
    v128_t doubts = wasm_u32x4_splat(0);
    for (unsigned lane = 0; lane < kWarpSize; lane += 4) {
        const v128_t first = sums_at(lane);
        const v128_t second = sums_at(lane + 2);
        const v128_t rounded = wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(first),
                                                  wasm_f32x4_demote_f64x2_zero(second), 0, 2);
        wasm_v128_store(&results[lane], rounded);
        const v128_t lost =
            wasm_i32x4_shl(wasm_i32x4_shuffle(first, second, 0, 2, 4, 6), 32 - kLostBits);
        const v128_t below = wasm_i32x4_sub(wasm_f32x4_abs(rounded), wasm_u32x4_splat(1));
        doubts |= wasm_i32x4_eq(lost, wasm_u32x4_splat(1U << 31)) |
                  wasm_u32x4_lt(below, wasm_u32x4_splat(1U << fp::Single::kFractionBits)) |
                  wasm_f32x4_ne(rounded, rounded);
    }
    if (wasm_v128_any_true(doubts)) {
        return run_baseline<portable_fma<float>>(instruction, registers, lanes);
    }
    blend(*registers.write(instruction.destinations[0]), results, lanes);
}
#endif

/// A host with no fused multiply-add first tries a way that is nearly always known to be right.
template <class T>
Handlers plain_fma_handlers() {
    Handlers handlers = kVector<portable_fma<T>, host_fma<T>>;
    if constexpr (std::is_same_v<T, double>) {
        handlers.baseline = guess_double_fma;
    } else {
#ifdef __wasm_simd128__
        handlers.baseline = guess_single_fma;
#endif
    }
    return handlers;
}

template <class U>
U copy_sign(U sign, U magnitude) {
    constexpr U kSign = U{1} << (8 * sizeof(U) - 1);
    return (sign & kSign) | (magnitude & ~kSign);
}

template <class T>
T finish(const Instruction& instruction, T result) {
    result = flushed(instruction, result);
    return instruction.saturate ? fp::saturate(result) : result;
}

/// .ftz flushes what is tiny after rounding, in IEEE 754's sense: rounded to all of a significand's
/// bits, it is below the least normal number. Twice such a result has all those bits.
template <class T, class Scaled>
T finish_scaled(const Instruction& instruction, Scaled result_times) {
    constexpr T kLeast = std::numeric_limits<T>::min();
    const T result = result_times(T{1});
    const bool is_tiny = instruction.flush_to_zero && std::fabs(result) == kLeast &&
                         std::fabs(result_times(T{2})) < 2 * kLeast;
    return finish(instruction, is_tiny ? std::copysign(T{0}, result) : result);
}

/// In whole numbers, which vectorise. They put -0 below +0, and a number wins over a NaN.
template <bool kLeast>
float plain_extreme(float a, float b) {
    const auto rank = [](float value) {
        const auto bits = std::bit_cast<std::int32_t>(value);
        const std::int32_t ordered = bits ^ (bits >> 31 & 0x7fffffff);
        return (bits & 0x7fffffff) > 0x7f800000 ? INT32_MIN : (kLeast ? ~ordered : ordered);
    };
    return rank(a) > rank(b) ? a : b;
}

float extreme_of_three(const Instruction& instruction, float a, float b, float c) {
    const bool least = instruction.opcode == Opcode::Min;
    return extreme(instruction, least,
                   extreme(instruction, least, flushed(instruction, a), flushed(instruction, b)),
                   flushed(instruction, c));
}

/// rcp and rsqrt with .approx.ftz.f64 use only the upper words of their source and result.
std::uint64_t rough_double(const Instruction& instruction, double source) {
    constexpr std::uint64_t kUpper = 0xffffffff00000000;
    const double a = fp::flush_to_zero(std::bit_cast<double>(fp::bits_of(source) & kUpper));
    const double result =
        fp::flush_to_zero(1 / (instruction.opcode == Opcode::Rcp ? a : std::sqrt(a)));
    return (std::isnan(source) || std::isnan(result) ? ~fp::Double::kSign : fp::bits_of(result)) &
           kUpper;
}

template <class T>
T unary(const Instruction& instruction, T source) {
    const T a = flushed(instruction, source);
    if (instruction.opcode == Opcode::Rcp) {
        return finish_scaled<T>(
            instruction, [&](T scale) { return fp::divide(scale, a, round_of(instruction)); });
    }
    const auto result = [&]() -> T {
        switch (instruction.opcode) {
            case Opcode::Abs: return std::fabs(a);
            case Opcode::Neg: return -a;
            case Opcode::Sqrt: return fp::sqrt(a, round_of(instruction));
            default: return static_cast<T>(1 / std::sqrt(static_cast<double>(a)));
        }
    };
    return finish(instruction, result());
}

template <class T>
T binary(const Instruction& instruction, T first, T second) {
    const T a = flushed(instruction, first);
    const T b = flushed(instruction, second);
    const fp::Round round = round_of(instruction);
    switch (instruction.opcode) {
        case Opcode::Add: return finish(instruction, fp::add(a, b, round));
        case Opcode::Sub: return finish(instruction, fp::add(a, -b, round));
        case Opcode::Mul:
            return finish_scaled<T>(instruction,
                                    [&](T scale) { return fp::multiply(scale * a, b, round); });
        case Opcode::Div:
            // The manual defines the approximation as a times 1/b, which is 0 for a huge b.
            if (instruction.mode == Mode::Approx && std::fabs(b) > 0x1p126F) {
                return a * std::copysign(T{0}, b);
            }
            return finish_scaled<T>(instruction,
                                    [&](T scale) { return fp::divide(scale * a, b, round); });
        default:
            return finish(instruction,
                          extreme(instruction, instruction.opcode == Opcode::Min, a, b));
    }
}

/// A card divides doubles with a routine, which prefers the dividend's NaN.
std::uint64_t nearest_quotient(double a, double b) {
    return fp::with_payload(a / b, b, a);
}

std::uint64_t directed_quotient(const Instruction& instruction, double a, double b) {
    return fp::with_payload(fp::divide(a, b, round_of(instruction)), b, a);
}

template <class T>
T fused(const Instruction& instruction, T a, T b, T c) {
    a = instruction.mode == Mode::AddendLessProduct ? -a : a;
    c = instruction.mode == Mode::ProductLessAddend ? -c : c;
    return finish_scaled<T>(instruction, [&](T scale) {
        return fp::fma(scale * flushed(instruction, a), flushed(instruction, b),
                       scale * flushed(instruction, c), round_of(instruction));
    });
}

template <auto kFunction>
float transcendental(const Instruction& instruction, float a) {
    return flushed(instruction, kFunction(flushed(instruction, a)));
}

float flushed_exp2(float a) {
    return fp::flush_to_zero(fp::exp2(a));
}

template <float (*kFunction)(float)>
float flushing(float a) {
    return fp::flush_to_zero(kFunction(fp::flush_to_zero(a)));
}

template <float (*kFunction)(float)>
Handlers rounded_to_nearest(const Instruction& instruction) {
    return instruction.flush_to_zero ? kVector<flushing<kFunction>> : kVector<kFunction>;
}

template <class T>
bool classify(const Instruction& instruction, T a) {
    switch (instruction.mode) {
        case Mode::Finite: return std::isfinite(a);
        case Mode::Infinite: return std::isinf(a);
        case Mode::Number: return !std::isnan(a);
        case Mode::NotANumber: return std::isnan(a);
        case Mode::Normal: return std::isnormal(a) || a == 0;  // The manual counts zero as normal.
        default: return std::fpclassify(a) == FP_SUBNORMAL;
    }
}

template <class T>
Handlers handlers_of_type(const Instruction& instruction) {
    const bool plain = round_of(instruction) == fp::Round::Nearest && !instruction.flush_to_zero &&
                       !instruction.saturate && instruction.mode != Mode::Approx;
    switch (instruction.opcode) {
        case Opcode::Add: return plain ? kVector<add<T>> : kScalar<binary<T>>;
        case Opcode::Sub: return plain ? kVector<subtract<T>> : kScalar<binary<T>>;
        case Opcode::Mul: return plain ? kVector<multiply<T>> : kScalar<binary<T>>;
        case Opcode::Div:
            if constexpr (std::is_same_v<T, double>) {
                return plain ? kVector<nearest_quotient> : kScalar<directed_quotient>;
            } else {
                return plain ? kVector<divide<T>> : kScalar<binary<T>>;
            }
        case Opcode::Min:
        case Opcode::Max:
            if (instruction.sources[2].present()) {
                return kScalar<extreme_of_three>;
            }
            if (plain && sizeof(T) == 4 && !instruction.absolute && !instruction.xor_sign &&
                !instruction.propagate_nan) {
                return instruction.opcode == Opcode::Min ? kVector<plain_extreme<true>>
                                                         : kVector<plain_extreme<false>>;
            }
            return kScalar<binary<T>>;
        case Opcode::Neg: return plain ? kVector<negate<T>> : kScalar<unary<T>>;
        case Opcode::Abs: return plain ? kVector<absolute<T>> : kScalar<unary<T>>;
        case Opcode::Sqrt: return plain ? kVector<root<T>> : kScalar<unary<T>>;
        case Opcode::Copysign: return kScalar<copy_sign<typename fp::FormatOf<T>::Bits>>;
        case Opcode::Testp: return kScalar<classify<T>>;
        case Opcode::Fma:
            if (plain && instruction.mode == Mode::ProductLessAddend) {
                return kVector<product_less<T, portable_fma<T>>, product_less<T, host_fma<T>>>;
            }
            if (plain && instruction.mode == Mode::AddendLessProduct) {
                return kVector<less_product<T, portable_fma<T>>, less_product<T, host_fma<T>>>;
            }
            return plain ? plain_fma_handlers<T>() : kScalar<fused<T>>;
        default: return kScalar<unary<T>>;
    }
}

}  // namespace

Handlers float_handlers(const Instruction& instruction) {
    if (instruction.type == Type::F64 && instruction.mode == Mode::Approx &&
        instruction.flush_to_zero) {
        return kScalar<rough_double>;
    }
    if (instruction.type == Type::F32 && round_of(instruction) == fp::Round::Nearest &&
        !instruction.saturate) {
        switch (instruction.opcode) {
            case Opcode::Rcp: return rounded_to_nearest<reciprocal>(instruction);
            case Opcode::Sqrt: return rounded_to_nearest<root<float>>(instruction);
            case Opcode::Rsqrt: return rounded_to_nearest<reciprocal_root>(instruction);
            default: break;
        }
    }
    switch (instruction.opcode) {
        case Opcode::Sin: return kScalar<transcendental<fp::sin>>;
        case Opcode::Cos: return kScalar<transcendental<fp::cos>>;
        case Opcode::Lg2: return kScalar<transcendental<fp::log2>>;
        case Opcode::Ex2:
            return instruction.flush_to_zero ? kVector<flushed_exp2> : kVector<fp::exp2>;
        case Opcode::Tanh: return kScalar<transcendental<fp::tanh>>;
        default:
            return by_float_type(instruction.type,
                                 [&]<class T>(T) { return handlers_of_type<T>(instruction); });
    }
}

}  // namespace warpscope::compute
