#include "cuda/maths/host_maths.h"

#include <bit>
#include <limits>
#include <optional>

#include "cuda/maths/series.h"

namespace warpscope::cuda::maths {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

Scaled with_sign_of(double sign, Scaled size) {
    return {std::signbit(sign) ? -size.value : size.value, size.exponent};
}

bool is_whole(double x) {
    return std::trunc(x) == x;
}

bool is_odd(double x) {
    return is_whole(x) && !is_whole(x / 2);
}

/// e to the power of x times `factor`.
Scaled exponential_of(double x, Wide factor) {
    if (std::isinf(x)) {
        return x < 0 ? 0 : x;
    }
    return exponential(factor * std::fmax(std::fmin(x, 0x1p100), -0x1p100));
}

Scaled logarithm_over(double x, Wide divisor) {
    if (x <= 0 || std::isinf(x)) {
        return x == 0 ? -kEndless : std::sqrt(x);
    }
    return logarithm(x) / divisor;
}

Scaled power(double x, double y) {
    const double size = std::fabs(x);
    const double sign = is_odd(y) ? x : 1;
    if (x == 0 || std::isinf(x) || std::isinf(y)) {
        return std::copysign(size == 1 ? 1 : ((size < 1) == (y < 0) ? kEndless : 0), sign);
    }
    if (x < 0 && !is_whole(y)) {
        return kUndefined;
    }
    if (y == 0.5) {
        return std::sqrt(x);
    }
    if (!is_whole(y) || y < 0 || y > 64) {
        return with_sign_of(sign, exponential_of(y, logarithm(size)));
    }
    // Multiplying is exact where the result lies halfway between two numbers, as 10^23 does.
    int twos = 0;
    Wide factor = std::frexp(size, &twos);
    Wide product = 1;
    for (auto rest = static_cast<unsigned>(y); rest != 0; rest /= 2, factor = factor * factor) {
        product = rest % 2 != 0 ? product * factor : product;
    }
    return with_sign_of(sign, {product, twos * static_cast<int>(y)});
}

Scaled bearing(double y, double x) {
    Scaled acute = 0;
    if (std::isinf(x) || std::isinf(y)) {
        acute = angle(std::isinf(y) ? 1 : 0, std::isinf(x) ? 1 : 0);
    } else if (y != 0) {
        int up = 0;
        int across = 0;
        const Wide rise = std::frexp(std::fabs(y), &up);
        const Wide run = std::frexp(std::fabs(x), &across);
        across = x == 0 ? 0 : across - up;
        acute = across > 100 ? Scaled(rise / run, -across)
                             : angle(rise, times_power_of_two(run, across));
    }
    return with_sign_of(y, std::signbit(x) ? kHalfPi * 2 - acute.whole() : acute);
}

Scaled hypotenuse(double x, double y) {
    int twos = 0;
    std::frexp(std::fmax(std::fabs(x), std::fabs(y)), &twos);
    const Wide a = std::ldexp(x, -twos);
    const Wide b = std::ldexp(y, -twos);
    return {root(a * a + b * b), twos};
}

/// sinh or cosh, of an x that is not negative.
Scaled hyperbolic(double x, bool even) {
    if (x > 50) {
        const Scaled twice = exponential_of(x, 1);
        return {twice.value, twice.exponent - 1};
    }
    const Wide rise = exponential_less_one(x);
    return (even ? rise + 1 + Wide(1) / (rise + 1) : rise + rise / (rise + 1)) * 0.5;
}

/// asinh or acosh, of an x that is not negative.
Scaled inverse_hyperbolic(double x, bool even) {
    if (x > 0x1p60) {
        return std::isinf(x) ? x : logarithm(x) + kLn2;
    }
    const Wide less = Wide(x) - 1;
    const Wide square = Wide(x) * x;
    return logarithm_of_one_plus(even ? less + root(less * (less + 2))
                                      : square / (root(square + 1) + 1) + x);
}

Scaled gamma_function(double x) {
    if (x == 0 || (x < 0 && is_whole(x)) || std::isinf(x)) {
        return x == 0 ? std::copysign(kEndless, x) : std::sqrt(x);
    }
    return with_sign_of(x < 0 && is_odd(std::floor(x)) ? -1 : 1,
                        exponential(log_gamma(std::fmin(x, 200))));
}

Scaled log_gamma_function(double x) {
    if (std::isinf(x) || (x <= 0 && is_whole(x))) {
        return kEndless;
    }
    if (x > 0x1p200) {
        return {(logarithm(x) - 1) * (x * 0x1p-200), 200};
    }
    return x == 1 || x == 2 ? 0 : log_gamma(x);
}

/// The functions with f(-x) = -f(x), of a positive x.
Scaled odd_function(std::uint64_t function, double x) {
    if (function == __maths_cbrt) {
        return std::isinf(x) ? x : exponential(logarithm(x) / 3);
    }
    if (function == __maths_erf) {
        return error_function(x, false);
    }
    if (x < 0x1p-60) {
        return x;
    }
    switch (function) {
        case __maths_sin: return std::isinf(x) ? kUndefined : sine(x, 0);
        case __maths_tan: return std::isinf(x) ? kUndefined : sine(x, 0) / sine(x, 1);
        case __maths_asin:
            return x > 1 ? kUndefined : angle(x, root((Wide(1) - x) * (Wide(1) + x)));
        case __maths_atan: return bearing(x, 1);
        case __maths_sinh: return hyperbolic(x, false);
        case __maths_asinh: return inverse_hyperbolic(x, false);
        case __maths_tanh: {
            const Wide fall = exponential_less_one(-2 * std::fmin(x, 50));
            return -fall / (fall + 2);
        }
        default:
            return x >= 1 ? (x == 1 ? kEndless : kUndefined)
                          : logarithm_of_one_plus(Wide(2 * x) / (Wide(1) - x)) * 0.5;
    }
}

Scaled exactly(std::uint64_t function, double x, double y) {
    const bool tiny = std::fabs(x) < 0x1p-60;
    switch (function) {
        case __maths_sqrt: return std::sqrt(x);
        case __maths_exp: return exponential_of(x, 1);
        case __maths_exp2: return exponential_of(x, kLn2);
        case __maths_exp10: return power(10, x);
        case __maths_expm1:
            return x > 100 ? exponential_of(x, 1)
                           : (tiny ? x : exponential_less_one(std::fmax(x, -100)));
        case __maths_log: return logarithm_over(x, 1);
        case __maths_log2: return logarithm_over(x, kLn2);
        case __maths_log10: return logarithm_over(x, kLn10);
        case __maths_log1p:
            return x <= -1 || std::isinf(x) ? logarithm_over(x + 1, 1)
                                            : (tiny ? x : logarithm_of_one_plus(x));
        case __maths_cos: return std::isinf(x) ? kUndefined : sine(x, 1);
        case __maths_acos: {
            if (std::fabs(x) > 1) {
                return kUndefined;
            }
            const Wide acute = angle(root((Wide(1) - x) * (Wide(1) + x)), std::fabs(x));
            return x < 0 ? kHalfPi * 2 - acute : acute;
        }
        case __maths_cosh: return hyperbolic(std::fabs(x), true);
        case __maths_acosh: return x < 1 ? kUndefined : inverse_hyperbolic(x, true);
        case __maths_erfc:
            return x < 0 ? error_function(-x, false).whole() + 1 : error_function(x, true);
        case __maths_tgamma: return gamma_function(x);
        case __maths_lgamma: return log_gamma_function(x);
        case __maths_pow: return power(x, y);
        case __maths_atan2: return bearing(x, y);
        case __maths_hypot: return hypotenuse(x, y);
        case __maths_fmod: return std::fmod(x, y);
        case __maths_ldexp: return {x, static_cast<int>(y)};
        default: return x == 0 ? x : with_sign_of(x, odd_function(function, std::fabs(x)));
    }
}

/// Rounding to odd first makes a second rounding, to fewer bits, harmless.
double rounded(Scaled exact, bool single) {
    const auto [high, low] = exact.value;
    const double nearest = std::ldexp(high, exact.exponent);
    if (!single && !(std::fabs(nearest) < 0x1p-1022)) {
        return nearest;
    }
    auto bits = std::bit_cast<std::uint64_t>(high);
    if (low != 0) {
        bits -= (low < 0) != (high < 0) ? 1 : 0;
        // The largest subnormals lose only one bit, so there the even neighbour is the answer.
        bits = !single && std::fabs(nearest) >= 0x1p-1023 ? (bits + 1) / 2 * 2 : bits | 1;
    }
    const double odd = std::ldexp(std::bit_cast<double>(bits), exact.exponent);
    if (single && std::fabs(odd) >= 0x1.ffffffp127) {
        return std::copysign(kEndless, odd);
    }
    return single ? static_cast<float>(odd) : odd;
}

/// The sine of x plus so many quarter turns, to about 44 bits. Wasm's C library is slow to reduce a
/// large x, so that is done here in Cody and Waite's way.
double rough_sine(double x, unsigned quarters) {
    if (std::fabs(x) > 0x1p20 && std::fabs(x) < 0x1p28) {
        // These parts of pi / 2 are so short that their products are exact.
        constexpr double kFirst = 0x1.921fb5p0;
        constexpr double kSecond = kHalfPi.high - kFirst;
        const auto count = static_cast<int>(x / kHalfPi.high);
        const double rest = x - count * kFirst - count * kSecond - count * kHalfPi.low;
        // Near a quarter turn, the rest's rounding would be large beside the result.
        if (std::fabs(rest) > 0x1p-8 && std::fabs(rest) < kFirst - 0x1p-8) {
            x = rest;
            quarters += static_cast<unsigned>(count);
        }
    }
    const double value = quarters % 2 == 0 ? std::sin(x) : std::cos(x);
    return (quarters & 2) != 0 ? -value : value;
}

/// The C library's own result, or 0 for the rarer functions. Libraries differ in its last bits.
double roughly(std::uint64_t function, double x, double y) {
    switch (function) {
        case __maths_exp: return std::exp(x);
        case __maths_log: return std::log(x);
        case __maths_pow: return std::pow(x, y);
        case __maths_sin: return rough_sine(x, 0);
        case __maths_cos: return rough_sine(x, 1);
        case __maths_tanh: return std::tanh(x);
        case __maths_cosh: return std::cosh(x);
        default: return 0;
    }
}

/// Ziv's test: a rough result will do if all the numbers near it round to one normal float.
std::optional<float> quick_single(std::uint64_t function, double x, double y) {
    constexpr double kMargin = 0x1p-40;
    const double rough = roughly(function, x, y);
    if (!(std::fabs(rough) > 0x1p-120 && std::fabs(rough) < 0x1p120)) {
        return std::nullopt;
    }
    const auto below = static_cast<float>(rough * (1 - kMargin));
    return below == static_cast<float>(rough * (1 + kMargin)) ? std::optional(below) : std::nullopt;
}

}  // namespace

Outcome host_maths(std::span<const std::uint64_t> arguments) {
    constexpr std::uint64_t kMinus = std::uint64_t{1} << 63;
    const std::uint64_t function = arguments[0];
    const auto x = std::bit_cast<double>(arguments[2]);
    const auto y = std::bit_cast<double>(arguments[3]);
    if (function == __maths_pow && (x == 1 || y == 0)) {
        return {std::bit_cast<std::uint64_t>(1.0)};
    }
    if (function == __maths_hypot && (std::isinf(x) || std::isinf(y))) {
        return {std::bit_cast<std::uint64_t>(kEndless)};
    }
    if (std::isnan(x) || std::isnan(y)) {
        const bool takes_second = std::isnan(y) && (!std::isnan(x) || function == __maths_atan2);
        return {arguments[takes_second ? 3 : 2] &
                ~(function == __maths_pow && is_odd(y) ? kMinus : 0)};
    }
    if (const std::optional<float> quick =
            arguments[1] != 0 ? quick_single(function, x, y) : std::nullopt) {
        return {std::bit_cast<std::uint64_t>(double{*quick})};
    }
    const Scaled exact = exactly(function, x, y);
    const double value = rounded(exact, arguments[1] != 0);
    if (std::isnan(value)) {
        // Most come from the processor's 0 / 0, which is negative.
        const bool is_positive = function == __maths_log10 || function == __maths_asin ||
                                 function == __maths_acos || function == __maths_tgamma;
        return {0x7ff8'0000'0000'0000 | (is_positive ? 0 : kMinus), true};
    }
    const bool is_power = function == __maths_exp || function == __maths_exp2 ||
                          function == __maths_exp10 || function == __maths_pow;
    const bool vanishes =
        value == 0 || (arguments[1] != 0 && is_power && std::fabs(exact.whole().high) < 0x1p-149);
    return {std::bit_cast<std::uint64_t>(value), false,
            std::isfinite(x) && std::isfinite(y) &&
                (std::isinf(value) || (vanishes && exact.value.high != 0))};
}

}  // namespace warpscope::cuda::maths
