// What can be said of a run before it has ended.
#pragma once

#include <string>
#include <vector>

#include "reports/summary.h"

namespace warpscope {

struct Forecast {
    /// A launch that is under way, carried on to its end.
    struct Launch {
        std::uint32_t index = 0;  ///< In the order in which launches began.
        std::string kernel = {};
        Cycle cycles = 0;  ///< 0 if no launch is carried on.
        Cycle cycles_left = 0;
        double share_done = 0;  ///< Of its warp instructions.
        Count blocks = 0;
        Count tried_blocks = 0;  ///< Run functionally, to count their instructions.
        /// Its blocks so far have done no more than those that were tried, which did end.
        bool is_on_course = false;
    };

    Launch launch = {};
    Count made_launches = 0;  ///< By the host so far, and by kernels.
    Count ended_launches = 0;
    /// Those that have ended, the one under way, and the others that are like any of these.
    Count covered_launches = 0;
    Cycle kernel_cycles = 0;  ///< Of the covered launches.
    Cycle end = 0;            ///< When they will have ended, if nothing comes between them.
    bool may_launch_more = false;
    /// Of the launches that have ended, and the one that is carried on.
    std::vector<Finding> findings = {};

    bool is_empty() const { return covered_launches == 0; }
};

}  // namespace warpscope
