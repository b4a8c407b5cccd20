// Settings by name, as an experiment's request takes them.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpscope {

/// Each as KEY=VALUE.
inline std::vector<std::string> assignments_of(const std::map<std::string, std::string>& settings) {
    std::vector<std::string> all;
    all.reserve(settings.size());
    for (const auto& [key, value] : settings) {
        all.push_back(std::string(key).append("=").append(value));
    }
    return all;
}

}  // namespace warpscope
