#include "functional/compute/values.h"

#include "support/fp/convert.h"
#include "support/fp/minifloat.h"

namespace warpscope::compute {
namespace {

constexpr int kScaleBias = 127;
constexpr unsigned kScaleNan = 0xff;

const fp::Minifloat& minifloat_of(Type type) {
    switch (type) {
        case Type::E4m3:
        case Type::E4m3x2: return fp::kE4m3;
        case Type::E5m2:
        case Type::E5m2x2: return fp::kE5m2;
        case Type::E2m3x2: return fp::kE2m3;
        case Type::E3m2x2: return fp::kE3m2;
        default: return fp::kE2m1;
    }
}

double least_normal(Type type) {
    return type == Type::F16 || type == Type::F16x2 ? 0x1p-14 : 0x1p-126;
}

template <class F>
std::uint64_t encode_as(double value, fp::Round round, bool finite) {
    const typename F::Bits bits = fp::narrow<F>(value, round);
    return finite && (bits | F::kSign) == (F::kInfinity | F::kSign) ? bits - 1U : bits;
}

/// Round::Up stands for ties away from zero, which only tf32 has.
std::uint64_t encode_tf32(double value, fp::Round round, bool finite) {
    std::uint32_t bits = fp::narrow<fp::Single>(value, fp::Round::Nearest);
    if (std::isnan(value)) {
        return bits;
    }
    if (round != fp::Round::Zero && !std::isinf(value)) {
        bits += kTf32Unit / 2 - (round == fp::Round::Nearest && (bits & kTf32Unit) == 0 ? 1 : 0);
    }
    bits &= ~(kTf32Unit - 1);
    return finite && (bits & ~fp::Single::kSign) == fp::Single::kInfinity ? bits - kTf32Unit : bits;
}

/// ue8m0 holds a power of two.
std::uint64_t encode_scale(double value, fp::Round round, bool finite) {
    if (std::isnan(value)) {
        return kScaleNan;
    }
    const double magnitude = std::clamp(std::fabs(value), 0x1p-127, 0x1p128);
    const int exponent = std::ilogb(magnitude);
    const bool up = round == fp::Round::Up && magnitude > std::ldexp(1.0, exponent);
    return std::min(static_cast<unsigned>(exponent + kScaleBias + (up ? 1 : 0)),
                    kScaleNan - (finite ? 1 : 0));
}

}  // namespace

double decode_float(std::uint64_t bits, Type type) {
    const auto word = static_cast<std::uint32_t>(bits);
    switch (type) {
        case Type::F16:
        case Type::F16x2: return fp::from_half(static_cast<std::uint16_t>(bits));
        case Type::Bf16:
        case Type::Bf16x2: return fp::from_brain(static_cast<std::uint16_t>(bits));
        case Type::F32:
        case Type::F32x2: return std::bit_cast<float>(word);
        case Type::Tf32: return std::bit_cast<float>(word & ~(kTf32Unit - 1));
        case Type::F64: return std::bit_cast<double>(bits);
        case Type::Ue8m0x2:
            return (word & 0xff) == kScaleNan
                       ? NAN
                       : std::ldexp(1.0, static_cast<int>(word & 0xff) - kScaleBias);
        default: return minifloat_of(type).decode(word);
    }
}

std::uint64_t encode_float(double value, Type type, fp::Round round, bool finite) {
    switch (type) {
        case Type::F16:
        case Type::F16x2: return encode_as<fp::Half>(value, round, finite);
        case Type::Bf16:
        case Type::Bf16x2: return encode_as<fp::Brain>(value, round, finite);
        case Type::F32:
        case Type::F32x2: return encode_as<fp::Single>(value, round, finite);
        case Type::Tf32: return encode_tf32(value, round, finite);
        case Type::F64: return fp::bits_of(fp::canonical(value));
        case Type::Ue8m0x2: return encode_scale(value, round, finite);
        default: return minifloat_of(type).encode(value);
    }
}

double source_element(const Instruction& instruction, std::uint64_t bits, Type type,
                      unsigned index) {
    const double value = decode_float(bits >> (index * element_bits(type)), type);
    const bool flushes =
        instruction.flush_to_zero && type != Type::F64 && std::fabs(value) < least_normal(type);
    return flushes ? std::copysign(0.0, value) : value;
}

double flush_if_tiny(double value, Type type, fp::Round round) {
    // Twice a value just below the least normal number is rounded to all of a significand's bits.
    const double least = least_normal(type);
    const bool is_tiny =
        std::fabs(value) < least &&
        std::fabs(decode_float(encode_float(2 * value, type, round), type)) < 2 * least;
    return is_tiny ? std::copysign(0.0, value) : value;
}

}  // namespace warpscope::compute
