#include "session/workload/element.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "support/fp/convert.h"
#include "support/text.h"

namespace warpscope {
namespace {

__extension__ using Integer = __int128;

constexpr std::array<std::pair<std::string_view, Type>, 12> kTypes = {{
    {"u8", Type::U8},
    {"i8", Type::S8},
    {"u16", Type::U16},
    {"i16", Type::S16},
    {"u32", Type::U32},
    {"i32", Type::S32},
    {"u64", Type::U64},
    {"i64", Type::S64},
    {"f16", Type::F16},
    {"bf16", Type::Bf16},
    {"f32", Type::F32},
    {"f64", Type::F64},
}};

template <class Format>
bool encode_short_float(double value, std::byte* out) {
    const std::uint16_t bits = fp::narrow<Format>(value, fp::Round::Nearest);
    std::memcpy(out, &bits, sizeof bits);
    return (bits & ~Format::kSign) != Format::kInfinity || std::isinf(value);
}

bool encode_float(double value, Type type, std::byte* out) {
    if (type == Type::F64) {
        value = std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
        std::memcpy(out, &value, sizeof value);
        return true;
    }
    if (type == Type::F32) {
        const float single = fp::canonical(static_cast<float>(value));
        std::memcpy(out, &single, sizeof single);
        return !std::isinf(single) || std::isinf(value);
    }
    return type == Type::Bf16 ? encode_short_float<fp::Brain>(value, out)
                              : encode_short_float<fp::Half>(value, out);
}

}  // namespace

std::string to_string(const Number& number) {
    return std::visit([](auto value) { return fmt::format("{}", value); }, number);
}

std::optional<Number> parse_number(std::string_view text) {
    if (const auto whole = parse_integer<std::int64_t>(text)) {
        return *whole;
    }
    if (const auto large = parse_integer<std::uint64_t>(text)) {
        return *large;
    }
    const std::optional<double> real = parse_double(text);
    return real ? std::optional<Number>(*real) : std::nullopt;
}

std::vector<std::string> element_type_names() {
    std::vector<std::string> names;
    names.reserve(kTypes.size());
    for (const auto& entry : kTypes) {
        names.emplace_back(entry.first);
    }
    return names;
}

std::optional<Type> element_type(std::string_view name) {
    const auto found =
        std::ranges::find(kTypes, to_lower(name), &std::pair<std::string_view, Type>::first);
    return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

std::string element_type_name(Type type) {
    const auto found = std::ranges::find(kTypes, type, &std::pair<std::string_view, Type>::second);
    return found == kTypes.end() ? fmt::format("a {}-bit integer", 8 * size_of(type))
                                 : std::string(found->first);
}

bool encode(const Number& number, Type type, std::byte* out) {
    if (is_float(type)) {
        return encode_float(std::visit([](auto v) { return static_cast<double>(v); }, number), type,
                            out);
    }
    const double* real = std::get_if<double>(&number);
    if (real != nullptr && !(std::fabs(*real) <= 0x1p53 && *real == std::trunc(*real))) {
        return false;
    }
    const Integer value = std::visit([](auto v) { return static_cast<Integer>(v); }, number);
    const bool either_sign =
        type == Type::B8 || type == Type::B16 || type == Type::B32 || type == Type::B64;
    const Integer half = Integer{1} << (8 * size_of(type) - 1);
    std::memcpy(out, &value, size_of(type));
    return value >= (is_signed(type) || either_sign ? -half : 0) &&
           value < (is_signed(type) ? half : 2 * half);
}

Number decode(const std::byte* in, Type type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, in, size_of(type));
    const auto unused = static_cast<unsigned>(64 - 8 * size_of(type));
    switch (type) {
        case Type::F16: return double{fp::from_half(static_cast<std::uint16_t>(bits))};
        case Type::Bf16: return double{fp::from_brain(static_cast<std::uint16_t>(bits))};
        case Type::F32: return double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
        case Type::F64: return std::bit_cast<double>(bits);
        default: break;
    }
    return is_signed(type) || bits >> 63 == 0
               ? Number(is_signed(type) ? static_cast<std::int64_t>(bits << unused) >> unused
                                        : static_cast<std::int64_t>(bits))
               : Number(bits);
}

}  // namespace warpscope
