// Small pieces that several panels draw. Text is never taken as a format string.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/experiment.h"
#include "widgets/probe.h"
#include "widgets/theme.h"

namespace warpscope::gui {

/// A width in multiples of the font's size.
float ems(float count);

void text(std::string_view content, ImU32 colour = kText);
void wrapped_text(std::string_view content, ImU32 colour = kText);
void right_aligned_text(std::string_view content, ImU32 colour = kText);
/// For the widget just drawn.
void tooltip(std::string_view content);

/// Stays on the line if `width` more fits there.
void same_line_if_room(float width);

/// A square of colour, then its name.
void swatch(ImU32 colour, std::string_view label);
float swatch_width(std::string_view label);

/// Probed as `name`.
bool button(const char* label, const std::string& name, std::string_view help, float width = 0);

/// A labelled drop-down list, probed as `name`, with its items as `name/item`.
std::optional<std::string> choose(const char* label, const std::string& name,
                                  const std::string& current, const std::vector<Choice>& choices,
                                  float width);

/// A text field that reports its contents when the user leaves it or presses Enter.
std::optional<std::string> edit_text(const std::string& name, const std::string& current);

/// A text field that changes `value` as the user types. Returns true on Enter.
bool live_text(const std::string& name, const char* hint, std::string& value);

}  // namespace warpscope::gui
