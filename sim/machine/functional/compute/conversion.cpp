// cvt. The common forms vectorise; the rest go through one general routine.
#include <algorithm>

#include "functional/compute/lanewise.h"
#include "functional/compute/values.h"
#include "support/fp/convert.h"

namespace warpscope::compute {
namespace {

template <class To, class From>
To cast(From value) {
    return static_cast<To>(value);
}

/// Here .ftz touches only single precision.
double float_value(const Instruction& instruction, std::uint64_t bits) {
    const Type type = instruction.source_type;
    return type == Type::F32 ? source_element(instruction, bits, type, 0)
                             : decode_float(bits, type);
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

std::uint64_t from_integer(const Instruction& instruction, Integer value) {
    const Type type = instruction.type;
    if (!is_float(type)) {
        value = instruction.saturate ? std::clamp(value, lowest(type), highest(type)) : value;
        return static_cast<std::uint64_t>(integer_value(static_cast<std::uint64_t>(value), type));
    }
    value = instruction.saturate ? std::clamp<Integer>(value, 0, 1) : value;
    const fp::Exact exact = {value < 0, 0, static_cast<fp::Wide>(value < 0 ? -value : value)};
    switch (type) {
        case Type::F16: return fp::pack<fp::Half>(exact, round_of(instruction));
        case Type::Bf16: return fp::pack<fp::Brain>(exact, round_of(instruction));
        case Type::F32: return fp::pack<fp::Single>(exact, round_of(instruction));
        default: return fp::pack<fp::Double>(exact, round_of(instruction));
    }
}

std::uint64_t from_float(const Instruction& instruction, double value) {
    if (const Rounding rounding = instruction.rounding;
        rounding == Rounding::Rni || rounding == Rounding::Rzi || rounding == Rounding::Rmi ||
        rounding == Rounding::Rpi) {
        value = fp::round_to_integral(value, round_of(instruction));
    }
    const Type type = instruction.type;
    if (!holds_floats(type)) {
        return to_integer(instruction, value);
    }
    value = instruction.saturate ? fp::saturate(value) : value;
    value = instruction.relu && value <= 0 ? 0 : value;
    if (instruction.flush_to_zero && type == Type::F32) {
        value = flush_if_tiny(value, type, round_of(instruction));
    }
    return encode_float(value, type, round_of(instruction), instruction.finite);
}

/// From two floats, the first going high, or from another pair.
void convert_to_pair(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    for (const unsigned lane : SetBits(lanes)) {
        const std::uint64_t first = registers.read_lane(instruction.sources[0], lane);
        const bool apart = instruction.sources[1].present();
        const std::uint64_t high = apart ? first : first >> element_bits(instruction.source_type);
        const std::uint64_t low = apart ? registers.read_lane(instruction.sources[1], lane) : first;
        registers.write_lane(instruction.destinations[0], lane,
                             from_float(instruction, float_value(instruction, high))
                                     << element_bits(instruction.type) |
                                 from_float(instruction, float_value(instruction, low)));
    }
}

void saturate_and_pack(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const Type type = instruction.type;
    for (const unsigned lane : SetBits(lanes)) {
        std::uint64_t packed = instruction.sources[2].present()
                                   ? registers.read_lane(instruction.sources[2], lane)
                                   : 0;
        for (unsigned i = 0; i < 2; ++i) {
            const Integer value =
                integer_value(registers.read_lane(instruction.sources[i], lane), Type::S32);
            packed = packed << bits_in(type) |
                     static_cast<std::uint64_t>(std::clamp(value, lowest(type), highest(type))) %
                         bit(bits_in(type));
        }
        registers.write_lane(instruction.destinations[0], lane, packed);
    }
}

/// A NaN in another format, quiet, with its sign and as much of its payload as fits.
template <class To, class From>
typename To::Bits moved_nan(std::uint64_t nan) {
    const std::uint64_t payload = nan << (64 - From::kFractionBits) >> (64 - To::kFractionBits);
    return static_cast<typename To::Bits>(((nan & From::kSign) != 0 ? To::kSign : 0) |
                                          To::kInfinity | bit(To::kFractionBits - 1) | payload);
}

/// As on an H100, a NaN keeps its sign and payload on the way to or from a double.
std::uint64_t converted_nan(const Instruction& instruction, std::uint64_t nan) {
    using fp::Brain, fp::Double, fp::Half, fp::Single;
    switch (instruction.source_type) {
        case Type::F16: return moved_nan<Double, Half>(nan);
        case Type::Bf16: return moved_nan<Double, Brain>(nan);
        case Type::F32:
            return moved_nan<Double, Single>(instruction.flush_to_zero ? Single::kNan : nan);
        default: break;
    }
    switch (instruction.type) {
        case Type::F16: return moved_nan<Half, Double>(nan);
        case Type::Bf16: return moved_nan<Brain, Double>(nan);
        case Type::F32: return moved_nan<Single, Double>(nan);
        default: return moved_nan<Double, Double>(nan);
    }
}

/// ptxas makes .rna of integer instructions, which only cut a NaN. That may leave an infinity.
std::uint32_t tf32_nan(const Instruction& instruction, std::uint32_t nan) {
    if (instruction.rounding != Rounding::Rna) {
        return fp::Single::kNan & ~(kTf32Unit - 1);
    }
    return (nan & ~(kTf32Unit - 1)) - (instruction.finite ? kTf32Unit : 0);
}

std::uint32_t to_single(double value) {
    return std::isnan(value) ? moved_nan<fp::Single, fp::Double>(fp::bits_of(value))
                             : fp::bits_of(static_cast<float>(value));
}

std::uint64_t converted(const Instruction& instruction, std::uint64_t bits) {
    const Type from = instruction.source_type;
    if (!is_float(from)) {
        return from_integer(instruction, integer_value(bits, from));
    }
    const double value = float_value(instruction, bits);
    if (std::isnan(value) && instruction.type == Type::Tf32) {
        return tf32_nan(instruction, static_cast<std::uint32_t>(bits));
    }
    const bool has_double = from == Type::F64 || instruction.type == Type::F64;
    return std::isnan(value) && has_double && is_float(instruction.type) && !instruction.saturate
               ? converted_nan(instruction, bits)
               : from_float(instruction, value);
}

void convert(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    for (const unsigned lane : SetBits(lanes)) {
        registers.write_lane(
            instruction.destinations[0], lane,
            converted(instruction, registers.read_lane(instruction.sources[0], lane)));
    }
}

template <std::uint16_t (*kNarrow)(float)>
std::uint32_t narrow_pair(float high, float low) {
    return std::uint32_t{kNarrow(high)} << 16 | kNarrow(low);
}

/// It is only a shift, so a NaN keeps its bits.
std::uint32_t widen_brain(std::uint16_t bits) {
    return fp::bits_of(fp::from_brain(bits));
}

/// Between floats and the two kinds of halves, with no modifier. Null for any other form.
Handlers plain_half_handlers(const Instruction& instruction) {
    if (instruction.saturate || instruction.flush_to_zero || instruction.relu ||
        instruction.finite ||
        (instruction.rounding != Rounding::None && instruction.rounding != Rounding::Rn) ||
        instruction.destinations[0].rows != 1) {
        return {};
    }
    if (instruction.type == Type::F32 && instruction.source_type == Type::F16) {
        return kVector<fp::from_half>;
    }
    if (instruction.type == Type::F32 && instruction.source_type == Type::Bf16) {
        return kVector<widen_brain>;
    }
    switch (instruction.source_type == Type::F32 ? instruction.type : Type::None) {
        case Type::F16: return kVector<fp::to_half>;
        case Type::Bf16: return kVector<fp::to_brain>;
        case Type::F16x2: return kVector<narrow_pair<fp::to_half>>;
        case Type::Bf16x2: return kVector<narrow_pair<fp::to_brain>>;
        default: return {};
    }
}

float truncated(float value) {
    return std::trunc(value);
}

/// What C's cast gives, and PTX's limits where that is undefined.
std::uint32_t truncated_to_int(std::uint32_t bits) {
    const std::uint32_t size = bits & ~fp::Single::kSign;
    const std::uint32_t fits = size < fp::bits_of(0x1p31F) ? ~0U : 0;
    const std::uint32_t limit = size > fp::Single::kInfinity ? 0 : INT32_MAX + (bits >> 31);
    const auto whole = static_cast<std::int32_t>(std::bit_cast<float>(bits & fits));
    return static_cast<std::uint32_t>(whole) | (limit & ~fits);
}

bool is_integer_in_word(Type type) {
    return !holds_floats(type) && size_of(type) != 0 && size_of(type) <= 4;
}

std::uint32_t extended(std::uint32_t bits, Type type) {
    const std::uint32_t mask = ~0U >> (32 - bits_in(type));
    const std::uint32_t sign = is_signed(type) ? mask / 2 + 1 : 0;
    return ((bits & mask) ^ sign) - sign;
}

std::uint32_t resized(const Instruction& instruction, std::uint32_t bits) {
    return extended(extended(bits, instruction.source_type), instruction.type);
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
    if (const Handlers quick = plain_half_handlers(instruction); quick.baseline != nullptr) {
        return quick;
    }
    const Type to = instruction.type;
    if (instruction.opcode == Opcode::CvtPack || is_float_pair(to)) {
        return {instruction.opcode == Opcode::CvtPack ? saturate_and_pack : convert_to_pair};
    }
    if (to == Type::F32 && instruction.source_type == to && instruction.rounding == Rounding::Rzi &&
        !instruction.saturate && !instruction.flush_to_zero) {
        return kVector<truncated>;
    }
    if (to == Type::S32 && instruction.source_type == Type::F32 &&
        instruction.rounding == Rounding::Rzi && instruction.destinations[0].rows == 1) {
        return kVector<truncated_to_int>;
    }
    if (is_integer_in_word(to) && is_integer_in_word(instruction.source_type) &&
        !instruction.saturate && instruction.destinations[0].rows == 1) {
        return kVector<resized>;
    }
    const bool plain =
        !instruction.saturate && !instruction.flush_to_zero &&
        (instruction.rounding == Rounding::None || instruction.rounding == Rounding::Rn) &&
        size_of(to) == 4U * instruction.destinations[0].rows;
    switch (plain ? instruction.source_type : Type::None) {
        case Type::S32: return from_word<std::int32_t>(to);
        case Type::U32: return from_word<std::uint32_t>(to);
        case Type::S64:
        case Type::U64:
            return to == Type::U32 || to == Type::S32 ? kVector<cast<std::uint32_t, std::uint32_t>>
                                                      : Handlers{convert};
        case Type::F32:
            if (to == Type::F32) {
                return kVector<cast<std::uint32_t, std::uint32_t>>;
            }
            return to == Type::F64 ? kVector<cast<double, float>> : Handlers{convert};
        case Type::F64: return to == Type::F32 ? kVector<to_single> : Handlers{convert};
        default: return {convert};
    }
}

}  // namespace warpscope::compute
