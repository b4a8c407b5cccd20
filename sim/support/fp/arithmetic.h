// Correctly rounded arithmetic in all four modes, for float and double. Wasm has no way to set a
// rounding mode and no fused multiply-add, so the host's are not used.
#pragma once

#include "support/fp/format.h"

namespace warpscope::fp {

template <class T>
T fma(T a, T b, T c, Round round);

template <class T>
T divide(T a, T b, Round round);

template <class T>
T sqrt(T a, Round round);

template <class T>
T add(T a, T b, Round round) {
    return round == Round::Nearest ? a + b : fma(a, T{1}, b, round);
}

template <class T>
T multiply(T a, T b, Round round) {
    const bool exact = round == Round::Nearest || a == 0 || b == 0;
    return exact ? a * b : fma(a, b, T{0}, round);
}

/// A result, and what its rounding lost.
struct Rounded {
    double value;
    double error;
};

/// Knuth's sum.
inline Rounded add_exactly(double a, double b) {
    const double sum = a + b;
    const double part = sum - a;
    return {sum, (a - (sum - part)) + (b - part)};
}

/// Dekker's product, by halves of 26 bits. Nothing in it may overflow or underflow.
inline Rounded multiply_exactly(double a, double b) {
    const auto halves_of = [](double value) {
        const double scaled = value * (0x1p27 + 1);
        const double high = scaled - (scaled - value);
        return Rounded{high, value - high};
    };
    const Rounded x = halves_of(a);
    const Rounded y = halves_of(b);
    const double product = a * b;
    return {product, x.value * y.value - product + x.value * y.error + x.error * y.value +
                         x.error * y.error};
}

/// Rounding to odd makes a second, coarser rounding harmless (Boldo and Melquiond, 2008).
inline double add_to_odd(double a, double b) {
    const Rounded sum = add_exactly(a, b);
    const std::uint64_t inexact = std::fabs(sum.error) > 0 ? 1 : 0;
    const std::uint64_t outwards = ((bits_of(sum.value) ^ bits_of(sum.error)) >> 63) & inexact;
    return std::bit_cast<double>((bits_of(sum.value) - outwards) | inexact);
}

/// The product is exact in a double.
inline double fma_to_odd(float a, float b, float c) {
    return add_to_odd(static_cast<double>(a) * b, c);
}

/// Likewise to a float, which then rounds to a half as the exact result would.
inline float fma_to_odd_float(float a, float b, float c) {
    const double exact = fma_to_odd(a, b, c);
    const auto nearest = static_cast<float>(exact);
    const double lost = std::fabs(exact) - std::fabs(nearest);
    return std::bit_cast<float>((bits_of(nearest) - (lost < 0 ? 1 : 0)) |
                                (lost < 0 || lost > 0 ? 1 : 0));
}

/// Rounds to nearest with no branch, so that a loop over lanes vectorises.
inline float fma_through_double(float a, float b, float c) {
    return static_cast<float>(fma_to_odd(a, b, c));
}

/// A result that is right unless there is doubt.
struct Guess {
    double value;
    bool doubt;
};

/// To the nearest and with no branch, in Boldo and Melquiond's way. It doubts operands that are
/// huge, tiny or not finite.
inline Guess guess_fma(double a, double b, double c) {
    const auto is_moderate = [](double value) {
        return static_cast<unsigned>(std::fabs(value) < 0x1p400) &
               (static_cast<unsigned>(std::fabs(value) > 0x1p-400) |
                static_cast<unsigned>(value == 0));
    };
    const Rounded product = multiply_exactly(a, b);
    const Rounded sum = add_exactly(product.value, c);
    const double rest = add_to_odd(sum.error, product.error);
    // Subtracting +0 leaves a zero its sign, where adding it would not.
    return {sum.value - (0 - rest), (is_moderate(a) & is_moderate(b) & is_moderate(c)) == 0};
}

}  // namespace warpscope::fp
