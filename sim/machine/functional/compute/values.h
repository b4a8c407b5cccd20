// Bits as numbers and back, for any type. The rarer instructions go through these, lane by lane.
#pragma once

#include <cmath>

#include "isa/instruction.h"
#include "support/fp/format.h"

namespace warpscope::compute {

__extension__ using Integer = __int128;  // Holds every signed and unsigned 64-bit value.

inline Integer highest(Type type) {
    return (Integer{1} << (bits_in(type) - (is_signed(type) ? 1 : 0))) - 1;
}
inline Integer lowest(Type type) {
    return is_signed(type) ? -highest(type) - 1 : 0;
}

/// The low bits of `bits`, read as a `type`.
inline Integer integer_value(std::uint64_t bits, Type type) {
    const Integer modulus = Integer{1} << bits_in(type);
    const Integer value = bits & (modulus - 1);
    return value > highest(type) ? value - modulus : value;
}

inline constexpr std::uint32_t kTf32Unit =
    0x2000;  ///< The last place of a tf32, as bits of a float.

/// For a pair, these work on one of its two elements, in the low bits.
double decode_float(std::uint64_t bits, Type type);
std::uint64_t encode_float(double value, Type type, fp::Round round, bool finite = false);

constexpr unsigned elements_in(Type type) {
    return is_float_pair(type) ? 2 : 1;
}
constexpr unsigned element_bits(Type type) {
    return bits_in(type) / elements_in(type);
}

/// Element `index` of a floating-point source, flushed to zero if the instruction says so.
double source_element(const Instruction& instruction, std::uint64_t bits, Type type,
                      unsigned index);

/// A zero of its sign if `value` is tiny after rounding to `type`, as .ftz asks. Otherwise `value`.
double flush_if_tiny(double value, Type type, fp::Round round);

/// min or max. A number wins over a NaN, and -0 is less than +0.
template <class T>
T extreme(const Instruction& instruction, bool least, T a, T b) {
    const bool negative = std::signbit(a) != std::signbit(b);
    a = instruction.absolute ? std::fabs(a) : a;
    b = instruction.absolute ? std::fabs(b) : b;
    T result = (a < b || (a == b && std::signbit(a))) == least ? a : b;
    if (std::isnan(a) || std::isnan(b)) {
        const T other = std::isnan(a) ? b : a;
        result = instruction.propagate_nan ? a + b : other;
    }
    return instruction.xor_sign && negative ? -result : result;
}

}  // namespace warpscope::compute
