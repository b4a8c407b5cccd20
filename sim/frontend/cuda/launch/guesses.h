// What a kernel's words suggest about how it is meant to be launched.
#pragma once

#include "cuda/front/unit.h"

namespace warpscope::cuda {

/// Whether a template calls one of its types' objects, or takes their members.
bool is_used_as_class(const Unit& unit, const Function& generic, std::string_view type_name);

/// For an integer parameter of a template.
std::string first_template_number(const Unit& unit, const Function& generic, std::string_view name);

}  // namespace warpscope::cuda
