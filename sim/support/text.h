// Text as people save and type it.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

inline constexpr std::size_t kMaxTextBytes = std::size_t{64} << 20;

/// A file's bytes, in UTF-8 or marked UTF-16, as UTF-8 with LF line ends. Stray bytes become
/// U+FFFD. Throws InputError for a file that is too large or is not text.
std::string decode_text(std::string_view bytes, const std::string& file);
/// The same, but stray bytes stay as they are, as a C compiler leaves them in a string.
std::string decode_source(std::string_view bytes, const std::string& file);

/// `text` as valid UTF-8 with its control characters spelled out, so that a terminal shows them.
std::string printable(std::string_view text);

/// The same, as text that stays text in HTML or SVG.
std::string escape_markup(std::string_view text);

/// With `to` for each `from`.
std::string replaced(std::string text, std::string_view from, std::string_view to);

std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// What follows the last slash or backslash.
std::string_view file_name(std::string_view path);
bool has_extension(std::string_view path, std::string_view lower_case_extension);

/// The whole of `text` as a whole number that fits in a T, or nothing.
template <class T>
std::optional<T> parse_integer(std::string_view text, int base = 10) {
    T value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value)
                                                                    : std::nullopt;
}

/// The whole of `text` as a number, or nothing.
std::optional<double> parse_double(std::string_view text);

/// 1234567 as "1,234,567".
std::string with_commas(unsigned long long value);

/// "1 warp" or "2 warps".
std::string counted(unsigned long long count, std::string_view noun);

}  // namespace warpscope
