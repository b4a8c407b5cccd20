// Compares a buffer with what a test expects of it.
#pragma once

#include "course/exercise.h"

namespace warpscope {

/// A sentence on the first element that is wrong, if any is. The tolerances are for floating point.
std::optional<std::string> wrong_element(const Exercise::Output& expected,
                                         std::span<const std::byte> bytes, double relative,
                                         double absolute);

}  // namespace warpscope
