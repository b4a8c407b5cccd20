// Colours CUDA C for the desktop's editor. It only looks at words, and never fails.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpscope::gui {

struct Highlight {
    enum class Kind : std::uint8_t { Plain, Keyword, Cuda, Literal, Comment };

    Kind kind = Kind::Plain;
    std::string_view text;
};

/// The pieces of one line, in order. `in_comment` carries a block comment from line to line.
std::vector<Highlight> highlight(std::string_view line, bool& in_comment);

}  // namespace warpscope::gui
