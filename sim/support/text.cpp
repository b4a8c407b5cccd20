// Decodes files with utfcpp, and trims, splits and parses strings.
#include "support/text.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "support/error.h"

namespace warpscope {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kLittleEndianMark = "\xff\xfe";
constexpr std::string_view kBigEndianMark = "\xfe\xff";

std::string from_utf16(std::string_view bytes, const std::string& file) {
    if (bytes.size() % 2 != 0) {
        throw InputError({file}, "the file is not text, or is UTF-16 that has been cut short");
    }
    const std::size_t high = bytes.starts_with(kBigEndianMark) ? 0 : 1;
    std::u16string units;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        units += static_cast<char16_t>(static_cast<std::uint8_t>(bytes[at + high]) << 8 |
                                       static_cast<std::uint8_t>(bytes[at + 1 - high]));
    }
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
        throw InputError({file}, "the file is damaged UTF-16: it holds half of a surrogate pair");
    }
}

/// Without the marks at either end, and with LF line ends.
std::string plain_lines(std::string_view text, const std::string& file) {
    while (utf8::starts_with_bom(text)) {
        text.remove_prefix(sizeof utf8::bom);
    }
    if (text.ends_with('\x1a')) {  // The end-of-file mark that DOS tools append.
        text.remove_suffix(1);
    }
    std::string out;
    out.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\0') {
            const auto line = static_cast<std::uint32_t>(std::ranges::count(out, '\n') + 1);
            throw InputError({file, line},
                             "the file holds a NUL byte, so it is not text, or is UTF-16 with no "
                             "byte-order mark; save it as UTF-8");
        }
        if (!text.substr(at).starts_with("\r\n")) {
            out += text[at] == '\r' ? '\n' : text[at];
        }
    }
    return out;
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& file) {
    return utf8::replace_invalid(decode_source(bytes, file));
}

std::string decode_source(std::string_view bytes, const std::string& file) {
    if (bytes.size() > kMaxTextBytes) {
        throw InputError({file}, fmt::format("the file is larger than {} MiB, the limit for text",
                                             kMaxTextBytes >> 20));
    }
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
        throw InputError({file}, "the file is UTF-32; save it as UTF-8");
    }
    const bool utf16 = bytes.starts_with(kLittleEndianMark) || bytes.starts_with(kBigEndianMark);
    return utf16 ? plain_lines(from_utf16(bytes, file), file) : plain_lines(bytes, file);
}

std::string printable(std::string_view text) {
    std::string out;
    for (const char32_t code : utf8::utf8to32(utf8::replace_invalid(text))) {
        if (code < 0x20 || (code >= 0x7f && code <= 0xa0)) {
            out += fmt::format("\\x{:02x}", static_cast<unsigned>(code));
        } else {
            utf8::append(code, out);
        }
    }
    return out;
}

std::string escape_markup(std::string_view text) {
    std::string escaped;
    for (const char letter : printable(text)) {
        escaped += std::string_view("<>&").find(letter) != std::string_view::npos
                       ? "&#" + std::to_string(int{letter}) + ";"
                       : std::string(1, letter);
    }
    return escaped;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string to_lower(std::string_view text) {
    std::string out(text);
    for (char& c : out) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return out;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kBlanks);
    if (first == std::string_view::npos) {
        return text.substr(0, 0);
    }
    return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string_view file_name(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

bool has_extension(std::string_view path, std::string_view lower_case_extension) {
    return to_lower(path).ends_with(lower_case_extension);
}

std::optional<double> parse_double(std::string_view text) {
    // Emscripten's standard library has no floating-point from_chars.
    const std::string terminated(text);
    char* end = nullptr;
    const double value = std::strtod(terminated.c_str(), &end);
    if (text.empty() || end != terminated.c_str() + terminated.size()) {
        return std::nullopt;
    }
    return value;
}

std::string with_commas(unsigned long long value) {
    std::string digits = std::to_string(value);
    for (std::size_t at = digits.size(); at > 3; at -= 3) {
        digits.insert(at - 3, 1, ',');
    }
    return digits;
}

std::string counted(unsigned long long count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace warpscope
