#include "cli/base64.h"

namespace warpscope::cli {
namespace {

constexpr std::string_view kDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string to_base64(std::string_view bytes) {
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view part = bytes.substr(at, 3);
        unsigned bits = 0;
        for (std::size_t index = 0; index < part.size(); ++index) {
            bits |= unsigned{static_cast<unsigned char>(part[index])} << (16 - 8 * index);
        }
        for (std::size_t index = 0; index < 4; ++index) {
            text += index <= part.size() ? kDigits[bits >> (18 - 6 * index) & 63] : '=';
        }
    }
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes;
    unsigned bits = 0;
    unsigned count = 0;
    for (const char letter : text) {
        const std::size_t digit =
            kDigits.find(letter == '-' ? '+' : (letter == '_' ? '/' : letter));
        if (letter == '\n' || letter == ' ') {
            continue;
        }
        if (digit == kDigits.npos) {
            break;
        }
        bits = bits << 6 | static_cast<unsigned>(digit);
        if ((count += 6) >= 8) {
            bytes += static_cast<char>(bits >> (count -= 8));
        }
    }
    return bytes;
}

}  // namespace warpscope::cli
