#include "functional/print_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "support/fp/exact.h"

namespace warpscope {
namespace {

constexpr unsigned kMaxDeviceArguments = 32;
constexpr int kMaxField = 4096;
constexpr int kMaxHostField = 1 << 26;

struct Conversion {
    std::string flags;
    int width = 0;
    int precision = -1;
    unsigned bytes = 4;
    char kind = 0;

    bool has(char flag) const { return flags.find(flag) != std::string::npos; }
    bool in_capitals() const { return kind >= 'A' && kind <= 'Z'; }
    char lower_kind() const { return static_cast<char>(kind | 0x20); }
    std::string sign(bool negative) const {
        return negative ? "-" : (has('+') ? "+" : (has(' ') ? " " : ""));
    }
};

std::string padded(const Conversion& conversion, const std::string& prefix, const std::string& body,
                   bool zeros) {
    const std::size_t used = prefix.size() + body.size();
    const std::size_t gap = std::max(used, static_cast<std::size_t>(conversion.width)) - used;
    if (conversion.has('-')) {
        return prefix + body + std::string(gap, ' ');
    }
    return zeros && conversion.has('0') ? prefix + std::string(gap, '0') + body
                                        : std::string(gap, ' ') + prefix + body;
}

std::string integer_text(const Conversion& conversion, std::uint64_t bits) {
    const char kind = conversion.lower_kind();
    const bool is_signed = kind == 'd' || kind == 'i';
    const unsigned unused = 64 - 8 * conversion.bytes;
    const bool negative = is_signed && (bits << unused) >> 63 != 0;
    const std::uint64_t magnitude = (negative ? 0 - bits : bits) << unused >> unused;

    std::string digits =
        kind == 'x' ? fmt::format("{:x}", magnitude)
                    : (kind == 'o' ? fmt::format("{:o}", magnitude) : std::to_string(magnitude));
    if (magnitude == 0 && conversion.precision == 0) {
        digits.clear();
    }
    const auto least = static_cast<std::size_t>(std::max(conversion.precision, 0));
    digits.insert(0, std::max(least, digits.size()) - digits.size(), '0');
    std::string prefix = is_signed ? conversion.sign(negative) : "";
    if (conversion.has('#') && kind == 'x' && magnitude != 0) {
        prefix = "0x";
    } else if (conversion.has('#') && kind == 'o' && !digits.starts_with('0')) {
        prefix = "0";
    }
    return padded(conversion, prefix, digits, conversion.precision < 0);
}

std::string pointer_text(const Conversion& conversion, Address pointer) {
    if (pointer == 0) {
        return padded(conversion, "", "(nil)", false);
    }
    return padded(conversion, conversion.sign(false) + "0x",
                  fmt::format("{:0{}x}", pointer, std::max(conversion.precision, 1)),
                  conversion.precision < 0);
}

/// %a, without its "0x". Rounding is to the nearest, ties to even.
std::string hexadecimal_digits(double magnitude, int precision) {
    constexpr int kDigits = 13;
    const fp::Exact exact = fp::unpack<fp::Double>(fp::bits_of(magnitude));
    auto significand = static_cast<std::uint64_t>(exact.significand);
    if (precision >= 0 && precision < kDigits) {
        const std::uint64_t unit = std::uint64_t{1} << (4 * (kDigits - precision));
        significand = (significand + unit / 2 - ((significand & unit) == 0 ? 1 : 0)) & ~(unit - 1);
    }
    std::string fraction = fmt::format("{:014x}", significand).substr(1);
    fraction.resize(
        precision < 0 ? fraction.find_last_not_of('0') + 1 : static_cast<std::size_t>(precision),
        '0');
    return fmt::format("{}{}{}p{:+}", significand >> 52, fraction.empty() ? "" : ".", fraction,
                       magnitude == 0 ? 0 : exact.exponent + 52);
}

/// %e or %f. fmt stops at 767 significant digits, beyond which a double has only zeros.
std::string decimal_digits(double magnitude, char kind, int precision) {
    int twos = 0;
    std::frexp(magnitude, &twos);
    const int exact = std::min(precision, kind == 'e' ? 766 : std::clamp(53 - twos, 1, 1074));
    std::string text = kind == 'e' ? fmt::format("{:.{}e}", magnitude, exact)
                                   : fmt::format("{:.{}f}", magnitude, exact);
    return text.insert(std::min(text.find('e'), text.size()),
                       static_cast<std::size_t>(precision - exact), '0');
}

std::string general_digits(double magnitude, int digits, bool keeps_zeros) {
    std::string text = decimal_digits(magnitude, 'e', digits - 1);
    const int exponent = std::stoi(text.substr(text.find('e') + 1));
    // glibc drops the zeros of a number that rounding alone has made too long for %f.
    if (keeps_zeros && exponent == digits && decimal_digits(magnitude, 'e', 766)[0] == '9' &&
        text[0] == '1') {
        return "1." + text.substr(text.find('e'));
    }
    if (exponent >= -4 && exponent < digits) {
        text = decimal_digits(magnitude, 'f', digits - 1 - exponent);
    }
    if (!keeps_zeros && text.find('.') != text.npos) {
        const std::size_t end = std::min(text.find('e'), text.size());
        const std::size_t last = text.find_last_not_of('0', end - 1);
        const std::size_t kept = text[last] == '.' ? last : last + 1;
        text.erase(kept, end - kept);
    }
    return text;
}

std::string real_text(const Conversion& conversion, double value) {
    const std::string sign = conversion.sign(std::signbit(value));
    if (!std::isfinite(value)) {
        return padded(conversion, sign, std::isnan(value) ? "nan" : "inf", false);
    }
    const char kind = conversion.lower_kind();
    const int precision = conversion.precision < 0 ? 6 : conversion.precision;
    value = std::fabs(value);
    std::string digits =
        kind == 'a'
            ? hexadecimal_digits(value, conversion.precision)
            : (kind == 'g' ? general_digits(value, std::max(precision, 1), conversion.has('#'))
                           : decimal_digits(value, kind, precision));
    if (conversion.has('#') && digits.find('.') == digits.npos) {
        digits.insert(std::min(digits.find_first_of("ep"), digits.size()), ".");
    }
    return padded(conversion, kind == 'a' ? sign + "0x" : sign, digits, true);
}

/// What to write in place of a conversion of C's that a card's printf lacks, or null. An H100
/// counts no argument for one, and so prints whatever lies there for it or for those after it.
const char* substitute_on_cards(std::string_view conversion) {
    const auto has = [&](std::string_view part) {
        return conversion.find(part) != conversion.npos;
    };
    if (has(".*")) {
        return "give the precision in digits";
    }
    if (has("hh")) {
        return "cast the value, and use 'h' or no size";
    }
    if (std::string_view("eEfFgGaA").find(conversion.back()) != conversion.npos) {
        return has("L") || has("ll") ? "use no size" : nullptr;
    }
    return conversion.find_first_of("Lzjt") != conversion.npos ? "use 'll' for 64 bits" : nullptr;
}

class Formatter {
public:
    Formatter(const ByteReader& read, Address arguments, const HostPrinting* host)
        : read_(read), first_(arguments), next_(arguments), host_(host) {}

    Printed format(std::string_view pattern) && {
        for (rest_ = pattern; !rest_.empty();) {
            const std::string_view start = rest_;
            if (!accept("%")) {
                printed_.text += rest_[0];
                rest_.remove_prefix(1);
            } else if (const std::optional<std::string> text = convert(parse())) {
                printed_.text += *text;
                compare_with_cards(start.substr(0, start.size() - rest_.size()));
            } else if (host_ != nullptr && !is_stray(start)) {
                host_->refuse(start.substr(0, start.size() - rest_.size() + (has_kind_ ? 0 : 1)));
            } else {
                printed_.text += start.substr(0, start.size() - rest_.size());
            }
        }
        return std::move(printed_);
    }

private:
    void compare_with_cards(std::string_view conversion) {
        if (host_ != nullptr || !printed_.warning.empty()) {
            return;
        }
        if (const char* substitute = substitute_on_cards(conversion)) {
            printed_.warning = fmt::format(
                "a card's printf does not take '{}' in a kernel, and can print wrong values from "
                "there on; {}",
                conversion, substitute);
        } else if (printed_.arguments > kMaxDeviceArguments) {
            printed_.warning = fmt::format(
                "a card's printf takes at most {} arguments in a kernel, and prints wrong values "
                "for the rest",
                kMaxDeviceArguments);
        }
    }

    /// As in "50%\n" or "(% )", which glibc prints as they stand.
    bool is_stray(std::string_view start) const {
        const std::string_view taken = start.substr(0, start.size() - rest_.size());
        return (taken == "%" || taken == "% ") && !rest_.empty() &&
               std::string_view("mbBCSI$").find(rest_[0]) == std::string_view::npos;
    }

    /// Takes the next character if it is one of `choices`, and otherwise returns 0.
    char take(std::string_view choices) {
        const char found =
            !rest_.empty() && choices.find(rest_[0]) != choices.npos ? rest_[0] : '\0';
        rest_.remove_prefix(found != 0 ? 1 : 0);
        return found;
    }
    bool accept(std::string_view choices) { return take(choices) != 0; }

    std::uint64_t argument(unsigned bytes) {
        next_ = round_up<Address>(next_, host_ != nullptr ? 8 : bytes);
        std::uint64_t value = 0;
        for (unsigned byte = 0; byte < bytes; ++byte) {
            value |= std::to_integer<std::uint64_t>(read_(next_++)) << (8 * byte);
        }
        ++printed_.arguments;
        return value;
    }

    /// The argument that a "2$" chooses, if the host's format has one here.
    std::optional<Address> position() {
        const std::size_t length = rest_.find_first_not_of("0123456789");
        if (host_ == nullptr || length == 0 || length == rest_.npos || rest_[length] != '$') {
            return std::nullopt;
        }
        const Address chosen = first_ + 8 * static_cast<Address>(field() - 1);
        accept("$");
        return chosen;
    }

    int field() {
        const int most = host_ != nullptr ? kMaxHostField : kMaxField;
        if (accept("*")) {
            next_ = position().value_or(next_);
            return std::clamp(static_cast<std::int32_t>(argument(4)), -most, most);
        }
        int value = 0;
        while (const char digit = take("0123456789")) {
            value = std::min(10 * value + digit - '0', most);
        }
        return value;
    }

    Conversion parse() {
        Conversion conversion;
        const std::optional<Address> chosen = position();
        while (const char flag = take(host_ != nullptr ? "-+ #0'" : "-+ #0")) {
            conversion.flags += flag;
        }
        const int width = field();
        conversion.flags += width < 0 ? "-" : "";
        conversion.width = std::abs(width);
        conversion.precision = accept(".") ? field() : -1;
        while (const char size = take(host_ != nullptr ? "hlLzjtqZ" : "hlLzjt")) {
            conversion.bytes = size == 'h' ? std::max(conversion.bytes / 2, 1U) : 8;
        }
        conversion.kind = take(host_ != nullptr ? "%cspdiouxXeEfFgGaAn" : "%cspdiouxXeEfFgGaA");
        has_kind_ = conversion.kind != 0;
        next_ = chosen.value_or(next_);
        return conversion;
    }

    std::optional<std::string> convert(const Conversion& conversion) {
        if (host_ != nullptr &&
            (std::max(conversion.width, conversion.precision) == kMaxHostField ||
             (conversion.bytes == 8 && (conversion.kind == 'c' || conversion.kind == 's')))) {
            return std::nullopt;
        }
        std::string text;
        switch (conversion.kind) {
            case 'n': return host_->store(argument(8), printed_.text.size(), conversion.bytes), "";
            case 0: return std::nullopt;
            case '%': return "%";
            case 'c':
                return padded(conversion, "", std::string(1, static_cast<char>(argument(4))),
                              false);
            case 's': return padded(conversion, "", pointed_to(conversion, argument(8)), false);
            case 'p': return pointer_text(conversion, argument(8));
            default:
                text =
                    std::string_view("efga").find(conversion.lower_kind()) != std::string_view::npos
                        ? real_text(conversion, std::bit_cast<double>(argument(8)))
                        : integer_text(conversion, argument(std::max(conversion.bytes, 4U)));
        }
        for (char& c : text) {
            c = conversion.in_capitals() && c >= 'a' && c <= 'z' ? static_cast<char>(c - 0x20) : c;
        }
        return text;
    }

    std::string pointed_to(const Conversion& conversion, Address pointer) const {
        const auto most = static_cast<std::size_t>(conversion.precision);
        if (pointer == 0) {
            return host_ != nullptr && most < 6 ? "" : "(null)";
        }
        return conversion.precision < 0 && host_ == nullptr ? read_string(read_, pointer)
                                                            : read_string(read_, pointer, most);
    }

    const ByteReader& read_;
    Address first_;
    Address next_;
    const HostPrinting* host_;
    bool has_kind_ = false;  ///< Of the last conversion.
    std::string_view rest_;
    Printed printed_;
};

}  // namespace

std::string read_string(const ByteReader& read, Address address, std::size_t most) {
    std::string text;
    for (std::byte byte = {}; text.size() < most && (byte = read(address++)) != std::byte{};) {
        text += std::to_integer<char>(byte);
    }
    return text;
}

Printed format_print(const ByteReader& read, Address format, Address arguments,
                     const HostPrinting* host) {
    return Formatter(read, arguments, host).format(read_string(read, format));
}

}  // namespace warpscope
