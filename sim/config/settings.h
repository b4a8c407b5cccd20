// The one table of settings. Parsing, validation, --set, the panel and the reference come from it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "config/gpu_config.h"

namespace warpscope {

struct SettingInfo {
    enum class Kind : std::uint8_t { Integer, Boolean, Choice };

    std::string key;  ///< Such as "sm.count". The part before the first dot is its group.
    Kind kind = Kind::Integer;
    std::string unit;
    std::uint32_t min = 0;
    std::uint32_t max = 0;
    std::vector<std::string> choices;
    std::string help;
};

/// Every setting, grouped, with the parameters that schedulers declare last.
std::vector<SettingInfo> list_settings();

/// A setting's value as a user would type it. Throws InputError for an unknown key.
std::string get_setting(const GpuConfig& config, std::string_view key);

/// Throws InputError at `where` for an unknown key, or a value of the wrong kind or out of range.
void set_setting(GpuConfig& config, std::string_view key, std::string_view value,
                 const SourceLocation& where = {});

/// Checks the rules between settings. A GPU that passes cannot deadlock the model.
void validate(const GpuConfig& config, const SourceLocation& where = {});

/// A number that a policy declares in its own file, as a static object. It becomes a setting.
class PolicyParameter {
public:
    PolicyParameter(std::string key, std::uint32_t fallback, std::uint32_t min, std::uint32_t max,
                    std::string unit, std::string help);

    std::uint32_t value(const GpuConfig& config) const;

private:
    std::string key_;
    std::uint32_t fallback_;
};

}  // namespace warpscope
