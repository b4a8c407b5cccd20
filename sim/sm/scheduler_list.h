// The warp schedulers that are compiled in.
#pragma once

#include <string_view>
#include <vector>

namespace warpscope {

struct SchedulerInfo {
    std::string_view name;
    std::string_view summary;
};

/// Sorted by name.
std::vector<SchedulerInfo> list_schedulers();

}  // namespace warpscope
