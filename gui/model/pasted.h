// Telling a pasted program from an edit, and naming it, without compiling it.
#pragma once

#include <string>
#include <string_view>

namespace warpscope::gui {

/// That of its first kernel, or else "main" if it has one. Empty if it has neither.
std::string program_name(std::string_view source);

/// Whether most of the text is the same at its two ends, as after typing.
bool is_small_edit(std::string_view before, std::string_view after);

/// Whether few of the lines of `text` are in `earlier`.
bool is_unrelated(std::string_view text, std::string_view earlier);

}  // namespace warpscope::gui
