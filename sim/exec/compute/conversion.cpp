// cvt. The common forms vectorise; the rest go through one general routine.
#include <algorithm>

#include "exec/compute/lanewise.h"
#include "fp/convert.h"

namespace warpscope::compute {
namespace {

__extension__ using Integer = __int128;  // Holds every signed and unsigned 64-bit value.

template <class To, class From>
To cast(From value) {
    return static_cast<To>(value);
}

Integer highest(Type type) {
    return (Integer{1} << (8 * size_of(type) - (is_signed(type) ? 1 : 0))) - 1;
}

Integer lowest(Type type) {
    return is_signed(type) ? -highest(type) - 1 : 0;
}

/// The low bits of `bits`, read as a `type`.
Integer integer_value(std::uint64_t bits, Type type) {
    const Integer modulus = Integer{1} << (8 * size_of(type));
    const Integer value = bits & (modulus - 1);
    return value > highest(type) ? value - modulus : value;
}

double float_value(const Instruction& instruction, std::uint64_t bits) {
    switch (instruction.source_type) {
        case Type::F16: return fp::from_half(static_cast<std::uint16_t>(bits));
        case Type::F32:
            return flushed(instruction, std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        default: return std::bit_cast<double>(bits);
    }
}

std::uint64_t to_integer(const Instruction& instruction, double value) {
    const Type type = instruction.type;
    if (std::isnan(value)) {
        // The manual: 0, except the top bit alone when either side has 64 bits.
        const bool wide = instruction.source_type == Type::F64 || size_of(type) == 8;
        return static_cast<std::uint64_t>(
            integer_value(wide ? bit(8 * size_of(type) - 1) : 0, type));
    }
    const auto whole = static_cast<Integer>(std::clamp(value, -0x1p65, 0x1p65));
    return static_cast<std::uint64_t>(std::clamp(whole, lowest(type), highest(type)));
}

template <class Round>
std::uint64_t to_float(const Instruction& instruction, Round round_to) {
    switch (instruction.type) {
        case Type::F16: return round_to(fp::Half{});
        case Type::F32:
            return fp::bits_of(flushed(instruction, std::bit_cast<float>(round_to(fp::Single{}))));
        default: return round_to(fp::Double{});
    }
}

std::uint64_t from_integer(const Instruction& instruction, Integer value) {
    const Type type = instruction.type;
    if (!is_float(type)) {
        value = instruction.saturate ? std::clamp(value, lowest(type), highest(type)) : value;
        return static_cast<std::uint64_t>(integer_value(static_cast<std::uint64_t>(value), type));
    }
    value = instruction.saturate ? std::clamp<Integer>(value, 0, 1) : value;
    const fp::Exact exact = {value < 0, 0, static_cast<fp::Wide>(value < 0 ? -value : value)};
    return to_float(instruction,
                    [&]<class F>(F) { return fp::pack<F>(exact, round_of(instruction)); });
}

std::uint64_t from_float(const Instruction& instruction, double value) {
    if (instruction.rounding >= Rounding::Rni) {
        value = fp::round_to_integral(value, round_of(instruction));
    }
    if (!is_float(instruction.type)) {
        return to_integer(instruction, value);
    }
    value = instruction.saturate ? fp::saturate(value) : value;
    return to_float(instruction,
                    [&]<class F>(F) { return fp::narrow<F>(value, round_of(instruction)); });
}

void convert(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    for (const unsigned lane : SetBits(lanes)) {
        const std::uint64_t bits = registers.read_lane(instruction.sources[0], lane);
        registers.write_lane(
            instruction.destinations[0], lane,
            is_float(instruction.source_type)
                ? from_float(instruction, float_value(instruction, bits))
                : from_integer(instruction, integer_value(bits, instruction.source_type)));
    }
}

template <class From>
Handlers from_word(Type type) {
    switch (type) {
        case Type::F32: return kVector<cast<float, From>>;
        case Type::F64: return kVector<cast<double, From>>;
        case Type::U64:
        case Type::S64: return kVector<cast<std::int64_t, From>>;
        default: return {convert};
    }
}

}  // namespace

Handlers conversion_handlers(const Instruction& instruction) {
    const Type to = instruction.type;
    const bool plain = !instruction.saturate && !instruction.flush_to_zero &&
                       instruction.rounding <= Rounding::Rn &&
                       size_of(to) == 4U * instruction.destinations[0].rows;
    switch (plain ? instruction.source_type : Type::None) {
        case Type::S32: return from_word<std::int32_t>(to);
        case Type::U32: return from_word<std::uint32_t>(to);
        case Type::S64:
        case Type::U64:
            return to == Type::U32 || to == Type::S32 ? kVector<cast<std::uint32_t, std::uint32_t>>
                                                      : Handlers{convert};
        case Type::F32: return to == Type::F64 ? kVector<cast<double, float>> : Handlers{convert};
        case Type::F64: return to == Type::F32 ? kVector<cast<float, double>> : Handlers{convert};
        default: return {convert};
    }
}

}  // namespace warpscope::compute
