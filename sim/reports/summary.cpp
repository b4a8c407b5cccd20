#include "reports/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace warpscope {
namespace {

constexpr std::size_t kLongestName = 48;

std::string cut_to_depth(const std::string& name, int most) {
    std::string cut;
    std::size_t word = 0;  // Where the name that is being read began.
    int depth = 0;
    for (const char letter : name) {
        depth -= letter == '>' ? 1 : 0;
        if (depth <= most) {
            cut += letter;
        }
        if (letter == '<' && depth++ == most) {
            cut += "...";
        }
        if (cut.ends_with("::")) {
            cut.resize(word);
        } else if (letter == '<' || letter == ' ' || letter == ',') {
            word = cut.size();
        }
    }
    return cut;
}

}  // namespace

std::string short_name(const std::string& kernel) {
    std::string name = kernel;
    for (int depth = 2; depth >= 0 && name.size() > kLongestName; --depth) {
        name = cut_to_depth(kernel, depth);
    }
    // A name too long to demangle has no arguments to cut.
    return name.starts_with("_Z") && name.size() > kLongestName
               ? name.substr(0, kLongestName) + "..."
               : name;
}

std::string HardwareGain::outcome() const {
    return !remark.empty()
               ? "no gain, since " + remark
               : fmt::format("{:.2f} times as fast{}", speedup, measured ? "" : " (estimated)");
}

std::string Finding::title() const {
    std::string words = rule.starts_with("dram") ? "DRAM" + rule.substr(4) : rule;
    std::ranges::replace(words, '_', ' ');
    words[0] = static_cast<char>(std::toupper(words[0]));
    return words;
}

}  // namespace warpscope
