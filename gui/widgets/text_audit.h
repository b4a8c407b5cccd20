// For tests: finds text that is cut off or lies on other text, from what the last frame drew.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpscope::gui {

/// Call before each frame.
void begin_text_audit();
/// The text was given an ellipsis.
void note_shortened(std::string_view text);

/// A sentence for each fault. Text that can be scrolled into sight is not cut off.
std::vector<std::string> text_faults();

}  // namespace warpscope::gui
