#include "model/pasted.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "support/text.h"
#include "viewer/protocol/programs.h"

namespace warpscope::gui {
namespace {

bool is_in_name(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// Any two programs have their braces and their headers in common.
std::set<std::string_view> telling_lines(std::string_view text) {
    constexpr std::size_t kShortest = 10;
    std::set<std::string_view> lines;
    for (const std::string_view whole : split(text, '\n')) {
        if (const std::string_view line = trim(whole);
            line.size() >= kShortest && !line.starts_with("#include")) {
            lines.insert(line);
        }
    }
    return lines;
}

/// The name before the first bracket that is not an attribute's.
std::string_view declared_name(std::string_view declaration) {
    for (std::size_t at = declaration.find('('); at != declaration.npos;
         at = declaration.find('(', at + 1)) {
        const std::string_view before = trim(declaration.substr(0, at));
        std::size_t start = before.size();
        while (start > 0 && is_in_name(before[start - 1])) {
            --start;
        }
        if (!before.substr(start).starts_with("__")) {
            return before.substr(start);
        }
    }
    return {};
}

}  // namespace

std::string program_name(std::string_view source) {
    constexpr std::string_view kKernel = "__global__";
    constexpr std::size_t kLongest = 200;
    for (std::size_t at = source.find(kKernel); at != source.npos;
         at = source.find(kKernel, at + 1)) {
        const std::size_t line = source.rfind('\n', at) + 1;
        const std::string_view name = declared_name(source.substr(at + kKernel.size(), kLongest));
        if (!name.empty() && source.substr(line, at - line).find("//") == source.npos) {
            return std::string(name);
        }
    }
    return protocol::defines_main(std::string(source)) ? "main" : "";
}

bool is_small_edit(std::string_view before, std::string_view after) {
    const auto head = std::ranges::mismatch(before, after).in1 - before.begin();
    const auto tail =
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
        before.rbegin();
    return 4 * static_cast<std::size_t>(head + tail) > 3 * std::max(before.size(), after.size());
}

bool is_unrelated(std::string_view text, std::string_view earlier) {
    const std::set<std::string_view> own = telling_lines(text);
    const std::set<std::string_view> others = telling_lines(earlier);
    std::size_t common = 0;
    for (const std::string_view line : own) {
        common += others.count(line);
    }
    return 3 * common < std::min(own.size(), others.size());
}

}  // namespace warpscope::gui
