// One count as a part of another.
#pragma once

#include <string>
#include <type_traits>

#include "support/types.h"

namespace warpscope {

inline double real(Count count) {
    return static_cast<double>(count);
}

/// 0 when there is nothing to divide by.
inline double ratio(Count part, Count whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

template <class Part, class Whole>
requires std::is_floating_point_v<std::common_type_t<Part, Whole>>
double ratio(Part part, Whole whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// To three figures, or as a whole number if it has more.
std::string significant(double value);
std::string percent(double fraction);
/// As a percentage, or a dash when there is nothing to divide by.
std::string share(Count part, Count whole);

}  // namespace warpscope
