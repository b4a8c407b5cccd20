// The font atlas. It takes on a character that the built-in fonts lack once that has been shown.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warpscope::gui {

/// Where the other characters come from: files on the desktop, and the browser in the page.
struct OtherFonts {
    /// The opacities of a cell that is `height` pixels high, row by row.
    using Draw = std::function<std::string(char32_t code, int height, bool is_bold)>;

    std::vector<std::string> paths = {};
    Draw draw = {};
};

/// Call with text that is being shown.
void note_characters(std::string_view text);
/// Whether any has been noted that `load_fonts` has not yet looked for.
bool has_new_characters();

/// Rebuilds the atlas so that text is sharp with this many device pixels to a point.
void load_fonts(float pixel_ratio, const OtherFonts& others);

}  // namespace warpscope::gui
