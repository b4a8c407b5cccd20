// The desktop's editor: ImGui's text field, with colours and a margin painted over it.
#pragma once

#include "model/marks.h"

namespace warpscope::gui {

struct EditorEvents {
    bool edited = false;
    std::uint32_t caret_line = 0;    ///< If it has moved to another.
    std::uint32_t clicked_line = 0;  ///< In the margin.
};

class TextEditor {
public:
    void replace(const std::string& text) {
        text_ = text;
        ++version_;
    }
    const std::string& text() const { return text_; }
    void scroll_to(std::uint32_t line) { wanted_line_ = line; }

    /// Takes the rest of the panel.
    EditorEvents draw(const Marks& marks);

private:
    std::string text_;
    int version_ = 0;
    int caret_ = 0;  ///< In bytes.
    std::uint32_t caret_line_ = 0;
    std::uint32_t wanted_line_ = 0;
    std::uint32_t running_line_ = 0;
};

}  // namespace warpscope::gui
