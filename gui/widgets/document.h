// Markdown, as the blocks and styled spans that the window draws.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope::gui {

struct Span {
    std::string text;
    bool is_strong = false;
    bool is_code = false;
    std::string link = {};
};

using Spans = std::vector<Span>;

struct Block {
    enum class Kind : std::uint8_t { Paragraph, Heading, Code, Table, Rule };

    Kind kind = Kind::Paragraph;
    unsigned depth = 0;       ///< Of the lists and quotations round it.
    std::string marker = {};  ///< A bullet or a number, if it begins an item.
    unsigned columns = 1;
    std::vector<Spans> cells = {};  ///< Row by row. Only a table has more than one.
};

/// Of Chinese and Japanese, which have no spaces between their words.
constexpr bool is_unspaced(char32_t code) {
    return (code >= 0x2e80 && code <= 0x9fff && (code < 0x3130 || code > 0x318f)) ||
           (code >= 0xff00 && code <= 0xffef);
}

/// HTML in it stays text.
std::vector<Block> parse_markdown(std::string_view markdown);
/// With an empty line between blocks.
std::string plain_text(const std::vector<Block>& blocks);

inline std::string without_markup(std::string_view markdown) {
    return plain_text(parse_markdown(markdown));
}

}  // namespace warpscope::gui
