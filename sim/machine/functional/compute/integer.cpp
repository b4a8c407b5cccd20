// Integer arithmetic. Overflow wraps, so the work is done in unsigned types.
#include <algorithm>
#include <limits>

#include "functional/compute/lanewise.h"

namespace warpscope::compute {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

/// Wide enough that C++ does not promote it to a signed int.
template <class T>
using Wrapping = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
using Twice = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, std::int32_t,
                       std::conditional_t<sizeof(T) == 4, std::int64_t, Int128>>,
    std::conditional_t<sizeof(T) == 2, std::uint32_t,
                       std::conditional_t<sizeof(T) == 4, std::uint64_t, Uint128>>>;

template <class T>
Wrapping<T> wrap(T value) {
    return static_cast<Wrapping<T>>(value);
}

// clang-format off
template <class U> U add(U a, U b) { return a + b; }
template <class U> U subtract(U a, U b) { return a - b; }
template <class U> U negate(U a) { return 0 - a; }
template <class U> U multiply_low(U a, U b) { return a * b; }
template <class U> U multiply_low_add(U a, U b, U c) { return a * b + c; }
template <class T> T minimum(T a, T b) { return a < b ? a : b; }
template <class T> T maximum(T a, T b) { return a < b ? b : a; }
template <class T> Wrapping<T> absolute(T a) { return std::cmp_less(a, 0) ? 0 - wrap(a) : wrap(a); }
// clang-format on

Halves add_halves(Halves a, Halves b) {
    const std::uint32_t low = a.low + b.low;
    return {low, a.high + b.high + (low < a.low ? 1 : 0)};
}

template <class T>
Twice<T> multiply_wide(T a, T b) {
    return static_cast<Twice<T>>(a) * static_cast<Twice<T>>(b);
}

template <class T>
Wrapping<Twice<T>> multiply_wide_add(T a, T b, Wrapping<Twice<T>> c) {
    return wrap(multiply_wide(a, b)) + c;
}

template <class T>
Wrapping<T> multiply_high(T a, T b) {
    return static_cast<Wrapping<T>>(multiply_wide(a, b) >> (8 * sizeof(T)));
}

template <class T>
Halves multiply_to_halves(T a, T b) {
    return {wrap(a) * wrap(b), multiply_high(a, b)};
}

template <class T>
Halves multiply_add_halves(T a, T b, Halves c) {
    return add_halves(multiply_to_halves(a, b), c);
}

template <class T>
Wrapping<T> multiply_high_add(T a, T b, Wrapping<T> c) {
    return multiply_high(a, b) + c;
}

std::uint32_t multiply_24(const Instruction& instruction, std::uint32_t a, std::uint32_t b) {
    const auto low_24 = [&](std::uint32_t value) -> std::int64_t {
        const std::uint32_t shifted = value << 8;
        return is_signed(instruction.type) ? std::int64_t{static_cast<std::int32_t>(shifted) >> 8}
                                           : std::int64_t{shifted >> 8};
    };
    return static_cast<std::uint32_t>((low_24(a) * low_24(b)) >>
                                      (instruction.mode == Mode::Hi ? 16 : 0));
}

std::uint32_t multiply_24_add(const Instruction& instruction, std::uint32_t a, std::uint32_t b,
                              std::uint32_t c) {
    return multiply_24(instruction, a, b) + c;
}

std::int32_t clamped(std::int64_t exact) {
    using Limits = std::numeric_limits<std::int32_t>;
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(exact, Limits::min(), Limits::max()));
}

std::int32_t add_saturating(const Instruction& instruction, std::int32_t a, std::int32_t b) {
    return clamped(instruction.opcode == Opcode::Add ? std::int64_t{a} + b : std::int64_t{a} - b);
}

std::int32_t multiply_add_saturating(const Instruction& instruction, std::int32_t a, std::int32_t b,
                                     std::int32_t c) {
    const std::uint32_t high = instruction.opcode == Opcode::Mad
                                   ? multiply_high(a, b)
                                   : multiply_24(instruction, wrap(a), wrap(b));
    return clamped(std::int64_t{static_cast<std::int32_t>(high)} + c);
}

/// Part `index` of a word that is cut into parts of `bits`.
std::int64_t part_of(std::uint32_t word, unsigned bits, unsigned index, bool with_sign) {
    const std::uint64_t sign = with_sign ? bit(bits - 1) : 0;
    return static_cast<std::int64_t>(((word >> (bits * index)) % bit(bits) ^ sign) - sign);
}

std::uint32_t dot_product(const Instruction& instruction, std::uint32_t a, std::uint32_t b,
                          std::uint32_t sum) {
    const unsigned terms = instruction.opcode == Opcode::Dp4a ? 4 : 2;
    const unsigned first = instruction.mode == Mode::Hi ? 2 : 0;
    for (unsigned i = 0; i < terms; ++i) {
        sum += static_cast<std::uint32_t>(
            part_of(a, 32 / terms, i, is_signed(instruction.type)) *
            part_of(b, 8, first + i, is_signed(instruction.source_type)));
    }
    return sum;
}

/// add, min and max on pairs of 16 bits, or with .relu.
std::uint32_t by_parts(const Instruction& instruction, std::uint32_t a, std::uint32_t b) {
    const unsigned bits = instruction.type == Type::S32 ? 32 : 16;
    std::uint64_t result = 0;
    for (unsigned i = 0; i < 32 / bits; ++i) {
        const std::int64_t x = part_of(a, bits, i, is_signed(instruction.type));
        const std::int64_t y = part_of(b, bits, i, is_signed(instruction.type));
        const std::int64_t chosen =
            instruction.opcode == Opcode::Min ? std::min(x, y) : std::max(x, y);
        const std::int64_t part = instruction.opcode == Opcode::Add ? x + y : chosen;
        result |= static_cast<std::uint64_t>(instruction.relu && part < 0 ? 0 : part) % bit(bits)
                  << (bits * i);
    }
    return static_cast<std::uint32_t>(result);
}

template <class T>
Wrapping<T> add_difference(T a, T b, Wrapping<T> c) {
    return c + (a < b ? wrap(b) - wrap(a) : wrap(a) - wrap(b));
}

/// PTX leaves division by zero unspecified. Here it gives all ones.
template <class T>
Wrapping<T> divide(const Instruction& instruction, T a, T b) {
    const bool remainder = instruction.opcode == Opcode::Rem;
    if (b == 0) {
        return ~Wrapping<T>{0};
    }
    if (std::cmp_equal(b, -1)) {  // The host traps on the lowest number divided by -1.
        return remainder ? 0 : 0 - wrap(a);
    }
    return static_cast<Wrapping<T>>(remainder ? a % b : a / b);
}

/// The same for words, through doubles, which vectorise. The value that is rounded lies less than a
/// half from the quotient, by a margin of 1 / 2b that is far beyond its error.
template <class T, bool kRemainder>
std::uint32_t divide_words(T a, T b) {
    const auto sign_of = [](T value) { return std::is_signed_v<T> ? 0 - (wrap(value) >> 31) : 0; };
    const auto with_sign = [](std::uint32_t value, std::uint32_t sign) {
        return (value ^ sign) - sign;
    };
    const std::uint32_t by_zero = 0 - static_cast<std::uint32_t>(b == 0);
    const double divisor = with_sign(wrap(b), sign_of(b)) | by_zero;
    const double near = (with_sign(wrap(a), sign_of(a)) + 0.5) / divisor - 0.5;
    const auto size = static_cast<std::uint32_t>(fp::bits_of(near + 0x1.8p52));
    const std::uint32_t quotient = with_sign(size, sign_of(a ^ b));
    return (kRemainder ? wrap(a) - quotient * wrap(b) : quotient) | by_zero;
}

template <class T>
Handlers division_handlers(Opcode opcode) {
    if constexpr (sizeof(T) == 4) {
        return opcode == Opcode::Rem ? kVector<divide_words<T, true>>
                                     : kVector<divide_words<T, false>>;
    } else {
        return kScalar<divide<T>>;
    }
}

Operand carry_in(const Instruction& instruction) {
    return instruction.sources[instruction.opcode == Opcode::Mad ? 3 : 2];
}

/// add, sub and mad with a carry in, a carry out, or both. The flag is always the adder's carry: a
/// subtraction adds the complement and one, so it clears the flag when it borrows.
template <class T>
void with_carry(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const bool multiplies = instruction.opcode == Opcode::Mad;
    const bool subtracts = instruction.opcode == Opcode::Sub;
    const LaneMask carries = carry_in(instruction).present()
                                 ? registers.predicate(carry_in(instruction))
                                 : (subtracts ? kAllLanes : 0);
    LaneMask overflows = 0;
    for (const unsigned lane : SetBits(lanes)) {
        const auto source = [&](std::size_t i) {
            return static_cast<T>(registers.read_lane(instruction.sources[i], lane));
        };
        Uint128 first = wrap(source(0));
        if (multiplies) {
            first = instruction.mode == Mode::Hi ? multiply_high(source(0), source(1))
                                                 : multiply_low(wrap(source(0)), wrap(source(1)));
        }
        const Wrapping<T> second = wrap(source(multiplies ? 2 : 1));
        const Uint128 exact = first + static_cast<Wrapping<T>>(subtracts ? ~second : second) +
                              ((carries >> lane) & 1);
        registers.write_lane(instruction.destinations[0], lane, static_cast<std::uint64_t>(exact));
        overflows |= exact >> (8 * sizeof(Wrapping<T>)) != 0 ? kLaneBits[lane] : 0;
    }
    if (instruction.destinations[1].present()) {
        registers.set_predicate(instruction.destinations[1], overflows, lanes);
    }
}

Handlers product_handlers(const Instruction& instruction) {
    const bool adds = instruction.opcode == Opcode::Mad;
    if (instruction.mode == Mode::Lo) {
        return by_rows(instruction.type, [adds]<class U>(U) {
            return adds ? kVector<multiply_low_add<U>> : kVector<multiply_low<U>>;
        });
    }
    return by_integer_type(instruction.type, [&]<class T>(T) {
        if (instruction.mode == Mode::Wide) {
            if constexpr (sizeof(T) == 4) {
                return adds ? kVector<multiply_add_halves<T>> : kVector<multiply_to_halves<T>>;
            } else if constexpr (sizeof(T) == 2) {
                return adds ? kVector<multiply_wide_add<T>> : kVector<multiply_wide<T>>;
            }
        }
        if constexpr (sizeof(T) == 4) {
            return adds ? kScalar<multiply_high_add<T>> : kVector<multiply_high<T>>;
        } else {
            return adds ? kScalar<multiply_high_add<T>> : kScalar<multiply_high<T>>;
        }
    });
}

}  // namespace

Handlers integer_handlers(const Instruction& instruction) {
    const Type type = instruction.type;
    if (instruction.saturate) {
        return instruction.mode == Mode::Hi ? kScalar<multiply_add_saturating>
                                            : kScalar<add_saturating>;
    }
    if (instruction.relu || type == Type::U16x2 || type == Type::S16x2) {
        return kScalar<by_parts>;
    }
    if (instruction.destinations[1].present() ||
        carry_in(instruction).kind == Operand::Kind::Predicate) {
        return by_integer_type(type, []<class T>(T) { return Handlers{with_carry<T>}; });
    }
    switch (instruction.opcode) {
        case Opcode::Add:
            return size_of(type) == 8 ? kVector<add_halves> : kVector<add<std::uint32_t>>;
        case Opcode::Sub: return by_rows(type, []<class U>(U) { return kVector<subtract<U>>; });
        case Opcode::Neg: return by_rows(type, []<class U>(U) { return kVector<negate<U>>; });
        case Opcode::Mul:
        case Opcode::Mad: return product_handlers(instruction);
        case Opcode::Dp4a:
        case Opcode::Dp2a: return kScalar<dot_product>;
        case Opcode::Mul24: return kScalar<multiply_24>;
        case Opcode::Mad24: return kScalar<multiply_24_add>;
        case Opcode::Min:
            return by_integer_type(type, []<class T>(T) { return kVector<minimum<T>>; });
        case Opcode::Max:
            return by_integer_type(type, []<class T>(T) { return kVector<maximum<T>>; });
        case Opcode::Abs:
            return by_integer_type(type, []<class T>(T) { return kScalar<absolute<T>>; });
        case Opcode::Sad:
            return by_integer_type(type, []<class T>(T) { return kScalar<add_difference<T>>; });
        default:
            return by_integer_type(
                type, [&]<class T>(T) { return division_handlers<T>(instruction.opcode); });
    }
}

}  // namespace warpscope::compute
