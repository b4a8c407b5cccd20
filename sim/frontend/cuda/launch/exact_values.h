// The values of typed expressions. Where C would quietly change one, or leaves it undefined, these
// throw Failure. A cast is taken at its word.
#pragma once

#include "cuda/front/unit.h"

namespace warpscope::cuda {

/// The bytes of an object that `values` initialise. Several are taken as if they were in braces.
std::vector<std::uint8_t> exact_bytes(Unit& unit, TypeRef type, const Exprs& values);
/// What a bit-field's bits are to be, from its lowest.
std::uint64_t exact_bits(Unit& unit, const Field& field, const Exprs& values);
/// A whole number within these limits.
std::uint64_t exact_count(Unit& unit, const Exprs& values, std::uint64_t least, std::uint64_t most);
/// As a template takes it.
TypeRef exact_template_value(Unit& unit, TypeRef type, const Exprs& values);

/// C programmers write -1 or ~0 for all the bits of an unsigned type. If that is the case, this
/// casts the value, and says what it has become. Otherwise it returns nothing.
std::string wrap_negative(Unit& unit, TypeRef type, Exprs& values);

bool is_half(TypeRef type);

}  // namespace warpscope::cuda
