// The limits that cuTensorMapEncodeTiled documents.
#pragma once

#include <string>

#include "isa/tensor_map.h"

namespace warpscope {

/// Why no copy could use the map, or nothing.
std::string flaw_in(const TensorMap& map);

}  // namespace warpscope
