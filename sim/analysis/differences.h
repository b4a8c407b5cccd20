// Which figures explain why two runs took different times.
#pragma once

#include "analysis/result_json.h"

namespace warpscope {

/// For each figure, its value and the cycles that it accounts for. A sweep stores this.
Json influences_of(const Gpu& gpu);

/// The figures by which `other` differs from `first`, as a list. Empty if the times are about the
/// same.
std::string explain_difference(const Json& first, const Json& other);

}  // namespace warpscope
