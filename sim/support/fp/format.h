// The IEEE 754 formats, and the rules by which a GPU's results differ from a host's.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace warpscope::fp {

enum class Round : std::uint8_t { Nearest, Zero, Down, Up };

template <class Unsigned, int kFraction, Unsigned kNanBits>
struct Format {
    using Bits = Unsigned;

    static constexpr int kFractionBits = kFraction;
    static constexpr int kExponentBits = 8 * static_cast<int>(sizeof(Bits)) - 1 - kFraction;
    static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
    static constexpr Bits kSign = Bits{1} << (kExponentBits + kFraction);
    static constexpr Bits kInfinity = ((Bits{1} << kExponentBits) - 1) << kFraction;
    /// Hosts disagree on which NaN an operation yields, so every new one is this.
    static constexpr Bits kNan = kNanBits;
};

using Half = Format<std::uint16_t, 10, 0x7fff>;
using Brain = Format<std::uint16_t, 7, 0x7fff>;
using Single = Format<std::uint32_t, 23, 0x7fffffff>;
using Double = Format<std::uint64_t, 52, 0xfff8000000000000>;

template <class T>
using FormatOf = std::conditional_t<std::is_same_v<T, float>, Single, Double>;

template <class T>
auto bits_of(T value) {
    return std::bit_cast<typename FormatOf<T>::Bits>(value);
}

template <class T>
T canonical(T value) {
    return std::bit_cast<T>(std::isnan(value) ? FormatOf<T>::kNan : bits_of(value));
}

/// The bits of a NaN as a quiet double with the same sign and payload.
inline std::uint64_t as_double_nan(double nan) {
    return bits_of(nan) | std::uint64_t{1} << (Double::kFractionBits - 1);
}

inline std::uint64_t as_double_nan(float nan) {
    const std::uint64_t bits = bits_of(nan);
    return as_double_nan(std::bit_cast<double>(
        (bits & Single::kSign) << 32 | Double::kInfinity |
        (bits & ~Single::kSign) << (Double::kFractionBits - Single::kFractionBits)));
}

/// A double-precision operation passes on a NaN among its operands. An H100 looks at the first
/// last.
template <class First, class... Operand>
std::uint64_t with_payload(double result, First first, Operand... others) {
    std::uint64_t nan = Double::kNan;
    bool found = false;
    const auto look_at = [&]<class T>(T operand) {
        if constexpr (std::is_floating_point_v<T>) {
            nan = std::isnan(operand) && !found ? as_double_nan(operand) : nan;
            found = found || std::isnan(operand);
        }
    };
    (look_at(others), ...);
    look_at(first);
    return std::isnan(result) ? nan : bits_of(result);
}

/// A subnormal becomes a zero of the same sign.
template <class T>
T flush_to_zero(T value) {
    return std::fabs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
}

/// Clamps to [+0, 1]. NaN becomes +0.
template <class T>
T saturate(T value) {
    if (value > 1) {
        return 1;
    }
    return value > 0 ? value : 0;
}

}  // namespace warpscope::fp
