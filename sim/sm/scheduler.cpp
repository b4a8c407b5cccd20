#include "sm/scheduler.h"

#include <algorithm>

#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"

namespace warpscope {
namespace {

std::vector<SchedulerInfo>& registry() {
    static std::vector<SchedulerInfo> schedulers;
    return schedulers;
}

}  // namespace

void register_scheduler(const SchedulerInfo& scheduler) {
    const auto place =
        std::ranges::upper_bound(registry(), scheduler.name, {}, &SchedulerInfo::name);
    registry().insert(place, scheduler);
}

const std::vector<SchedulerInfo>& list_schedulers() {
    return registry();
}

const SchedulerInfo& find_scheduler(std::string_view name) {
    std::vector<std::string> names;
    for (const SchedulerInfo& scheduler : registry()) {
        if (to_lower(scheduler.name) == to_lower(trim(name))) {
            return scheduler;
        }
        names.emplace_back(scheduler.name);
    }
    throw InputError({}, unknown_name("scheduler", name, names));
}

}  // namespace warpscope
