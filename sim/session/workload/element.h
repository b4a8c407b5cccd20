// Numbers as users write them, and as the bytes of a buffer's element or a kernel's argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "isa/instruction.h"

namespace warpscope {

/// The unsigned case is only for values beyond the signed range.
using Number = std::variant<std::int64_t, double, std::uint64_t>;

std::string to_string(const Number& number);
std::optional<Number> parse_number(std::string_view text);

/// "u8", "i32", "f16" and so on.
std::vector<std::string> element_type_names();
std::optional<Type> element_type(std::string_view name);
std::string element_type_name(Type type);

/// Writes `size_of(type)` bytes. False if an integer type cannot hold the number exactly, or a
/// finite number overflows a floating-point type. A B type takes both signs.
bool encode(const Number& number, Type type, std::byte* out);
Number decode(const std::byte* in, Type type);

}  // namespace warpscope
