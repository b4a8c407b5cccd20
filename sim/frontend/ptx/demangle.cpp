#include "ptx/demangle.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace warpscope::ptx {
namespace {

/// The demanglers recurse on their input, and one of them has no limit of its own.
constexpr std::size_t kLongestDemangled = 1024;

void erase_all(std::string& text, std::string_view part) {
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;) {
        text.erase(at, part.size());
    }
}

}  // namespace

std::string source_name_of(const std::string& mangled) {
    if (!mangled.starts_with("_Z") || mangled.size() > kLongestDemangled) {
        return mangled;
    }
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (!demangled) {
        return mangled;
    }
    std::string name = demangled.get();
    erase_all(name, "(anonymous namespace)::");
    // Numba tags a name with a hundred characters of its options.
    for (std::size_t at = 0; (at = name.find("[abi:", at)) != std::string::npos;) {
        name.erase(at, std::min(name.find(']', at), name.size() - 1) + 1 - at);
    }
    if (name.starts_with("void ")) {
        name.erase(0, 5);
    }
    int depth = 0;
    for (std::size_t at = 0; at < name.size(); ++at) {
        depth += name[at] == '<' ? 1 : 0;
        depth -= name[at] == '>' ? 1 : 0;
        if (depth == 0 && name[at] == '(') {
            name.erase(at);
        }
    }
    // libstdc++ writes "> >" where libc++ writes ">>".
    for (std::size_t at = 0; (at = name.find(" >", at)) != std::string::npos;) {
        name.erase(at, 1);
    }
    return name;
}

std::string with_plain_values(const std::string& source_name) {
    std::string plain;
    for (std::size_t start = 0; start < source_name.size();) {
        const std::size_t end =
            std::min(source_name.find_first_of("<>, ", start), source_name.size());
        std::string_view part = std::string_view(source_name).substr(start, end - start);
        if (start > 0 && (part == "true" || part == "false")) {
            part = part == "true" ? "1" : "0";
        } else if (const std::size_t cast = part.find(')');
                   cast != std::string::npos &&
                   part.find_first_of("-0123456789", cast) == cast + 1) {
            // The cast may have begun in an earlier word, as "(unsigned char)" does.
            plain.erase(part.starts_with('(') ? plain.size()
                                              : std::min(plain.rfind('('), plain.size()));
            part.remove_prefix(cast + 1);
        } else if (part.find_first_of("-0123456789") == 0) {
            part = part.substr(0, part.find_first_of("ulUL"));
        }
        plain += part;
        plain += source_name.substr(end, 1);
        start = end + 1;
    }
    return plain;
}

}  // namespace warpscope::ptx
