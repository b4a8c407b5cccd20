#include "course/markdown_file.h"

#include <algorithm>

#include "support/text.h"

namespace warpscope {
namespace {

constexpr std::size_t kMaxMarkdownBytes = std::size_t{1} << 20;

bool shows_picture(std::string_view line) {
    const std::size_t start = line.find("![");
    return start != line.npos && line.find("](", start) != line.npos &&
           std::ranges::count(line.substr(0, start), '`') % 2 == 0;
}

/// `open` is the line of a comment that has not ended, or 0.
std::string without_comments(std::string_view line, std::uint32_t number, std::uint32_t& open) {
    std::string kept;
    for (;;) {
        const std::string_view mark = open == 0 ? "<!--" : "-->";
        const std::size_t at = line.find(mark);
        kept += open == 0 ? line.substr(0, at) : "";
        if (at == line.npos) {
            return kept;
        }
        line.remove_prefix(at + mark.size());
        if (open == 0 && std::ranges::count(kept, '`') % 2 != 0) {
            kept += mark;
        } else {
            open = open == 0 ? number : 0;
        }
    }
}

}  // namespace

MarkdownFile::MarkdownFile(std::string_view bytes, const std::string& path) {
    if (bytes.size() > kMaxMarkdownBytes) {
        throw InputError({path}, "a lesson or an exercise has at most 1 MiB of text");
    }
    const std::string text = decode_text(bytes, path);
    std::uint32_t number = 0;
    std::uint32_t open_matter = 0;  // The line of its first +++.
    std::uint32_t open_comment = 0;
    std::string_view fence;
    for (const std::string_view line : split(text, '\n')) {
        const SourceLocation where = {path, ++number};
        const std::string_view bare = trim(line);
        if (!title.empty()) {
            const bool was_code = !fence.empty();
            if (open_comment == 0 &&
                (was_code ? bare.starts_with(fence)
                          : bare.starts_with("```") || bare.starts_with("~~~"))) {
                fence = was_code ? "" : bare.substr(0, bare.find_first_not_of(bare[0]));
            }
            const bool is_code = was_code || !fence.empty();
            body.push_back(
                {is_code ? std::string(line) : without_comments(line, number, open_comment), number,
                 is_code});
            if (!is_code && shows_picture(body.back().text)) {
                throw InputError(where, "the window cannot show pictures; link to this one");
            }
        } else if (bare == "+++" || open_matter != 0) {
            front_matter.append(bare == "+++" ? "" : line).push_back('\n');
            open_matter = bare != "+++" ? open_matter : (open_matter == 0 ? number : 0);
        } else if (bare.starts_with("# ") || bare.starts_with("#\t")) {
            title = trim(bare.substr(2));
        } else if (bare.empty()) {
            front_matter.push_back('\n');
        } else {
            throw InputError(where, bare == "---"
                                        ? "the settings are TOML between lines of +++, not YAML"
                                        : "the text must start with its title, as in '# Title'");
        }
    }
    if (open_matter != 0) {
        throw InputError({path, open_matter}, "this +++ has no second one to end the settings");
    }
    if (open_comment != 0) {
        throw InputError({path, open_comment}, "this comment has no --> to end it");
    }
    if (title.empty()) {
        throw InputError({path, number}, "it needs a title, as in '# Title'");
    }
}

std::string text_of(std::span<const MarkdownFile::Line> lines) {
    std::string text;
    for (const MarkdownFile::Line& line : lines) {
        text += text.empty() && trim(line.text).empty() ? "" : line.text + "\n";
    }
    return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

}  // namespace warpscope
