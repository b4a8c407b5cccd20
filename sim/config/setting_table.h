// Ties each setting's description to its member of a GpuConfig.
#pragma once

#include <variant>
#include <vector>

#include "config/settings.h"

namespace warpscope {

struct BoundSetting {
    SettingInfo info;
    std::variant<std::uint32_t*, bool*, DramPolicy*> member;
};

/// Every setting of the hardware, pointing into `config`.
std::vector<BoundSetting> bind_settings(GpuConfig& config);

}  // namespace warpscope
