// The parts of a kernel's arguments that each get a row.
#pragma once

#include "cuda/front/unit.h"

namespace warpscope::cuda {

struct ArgumentPart {
    std::string name;  ///< As an expression names it, such as "m.data".
    TypeRef type = nullptr;
    std::size_t parameter = 0;
    std::uint64_t offset = 0;
    const Field* bit_field = nullptr;

    bool is_buffer() const { return type->is_pointer() && !type->base->is_function(); }
};

std::string parameter_name(const Function& kernel, std::size_t index);
/// Throws InputError for an argument that cannot be typed.
std::vector<ArgumentPart> argument_parts(Unit& unit, const Function& kernel);

/// The name of an enum's least value, or "0" if it has none.
std::string first_enumerator(TypeRef type);

}  // namespace warpscope::cuda
