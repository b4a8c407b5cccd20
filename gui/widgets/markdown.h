// Draws a lesson's or an exercise's text.
#pragma once

#include <string>

namespace warpscope::gui {

/// Wrapped, and read aloud as one. Returns the address of a link that has been clicked, or nothing.
std::string markdown(const std::string& name, std::string_view text);

}  // namespace warpscope::gui
