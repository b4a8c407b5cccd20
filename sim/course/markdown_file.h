// A lesson's or an exercise's file: TOML between two lines of +++, a title, and Markdown.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/error.h"

namespace warpscope {

struct MarkdownFile {
    struct Line {
        std::string text;
        std::uint32_t number = 0;
        bool is_code = false;  ///< It is fenced.
    };

    /// `bytes` is the file as saved. Throws InputError.
    MarkdownFile(std::string_view bytes, const std::string& path);

    std::string front_matter;  ///< Each line has the number that it has in the file.
    std::string title;
    std::vector<Line> body;
};

/// Without the blank ones at each end.
std::string text_of(std::span<const MarkdownFile::Line> lines);

}  // namespace warpscope
