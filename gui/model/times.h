// A time in words.
#pragma once

#include <string>

#include "reports/ratio.h"

namespace warpscope::gui {

/// With its unit, to three figures.
inline std::string format_time(double microseconds) {
    if (microseconds < 1e3) {
        return significant(microseconds) + " µs";
    }
    return microseconds < 1e6 ? significant(microseconds / 1e3) + " ms"
                              : significant(microseconds / 1e6) + " s";
}

}  // namespace warpscope::gui
