#include "reports/ratio.h"

#include <fmt/core.h>

#include <cmath>

#include "support/text.h"

namespace warpscope {

std::string significant(double value) {
    if (value >= 999.5) {
        return with_commas(static_cast<Count>(std::round(value)));
    }
    return value != 0 && value < 0.001 ? "<0.001" : fmt::format("{:.3g}", value);
}

std::string percent(double fraction) {
    return fmt::format("{:.1f}%", 100 * fraction);
}

std::string share(Count part, Count whole) {
    return whole == 0 ? "-" : percent(ratio(part, whole));
}

}  // namespace warpscope
