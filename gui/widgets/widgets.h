// Small pieces that several panels draw. Text is never taken as a format string, and every control
// is probed under its name.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/choice.h"
#include "widgets/probe.h"
#include "widgets/theme.h"

namespace warpscope::gui {

/// A length in multiples of the regular font's size.
constexpr float ems(float count) {
    return 16 * count;
}
float width_of(std::string_view text);
/// With an ellipsis, if it is wider than that.
std::string shortened(std::string_view text, float width);

/// A colour of 0 is that of ordinary text.
void text(std::string_view content, ImU32 colour = 0);
void mono_text(std::string_view content, ImU32 colour = 0);
void right_aligned_text(std::string_view content, ImU32 colour = 0);
void wrapped_text(std::string_view content, ImU32 colour = 0);
/// Wrapped, and read aloud.
void paragraph(const std::string& name, const std::string& content, ImU32 colour = 0,
               Role role = Role::Text);
void heading(const std::string& content, Face face = Face::Bold);
/// For the widget just drawn.
void tooltip(std::string_view content);
void show_tooltip(std::string_view content);

/// So that text wraps in a menu, which takes its size from its contents.
float menu_text_width();

/// Stays on the line if `width` more fits there.
void same_line_if_room(float width);

struct Key {
    ImU32 colour = 0;
    std::string label;
    std::string_view meaning = {};
};

/// A square of colour, then its name.
void swatch(const Key& key);
/// Swatches in as many lines as they need.
void legend(const std::vector<Key>& keys);
/// A labelled bar.
void meter(const std::string& label, unsigned used, unsigned capacity, std::string_view help);

bool button(const std::string& label, const std::string& name, std::string_view help,
            float width = 0);
/// One that follows others, on their line if it fits.
bool next_button(const std::string& label, const std::string& name, std::string_view help);
bool primary_button(const std::string& label, const std::string& name, std::string_view help,
                    float width = 0);
/// One of a row, of which one is chosen.
bool tab(const std::string& label, const std::string& name, bool chosen,
         std::string_view help = "");
float button_width(std::string_view label);
/// A label between two arrows, which repeat while they are held. Returns -1, 0 or 1.
int stepper(const std::string& label, const std::string& back_name, const std::string& name,
            std::string_view back_help, std::string_view help, bool follows = true);
/// A button with two lines of small text beside a bar of colour.
bool card(const std::string& title, const std::string& detail, const std::string& name,
          ImU32 colour, bool chosen, std::string_view help, bool follows);
/// A line of wrapped text that can be chosen.
bool option(const std::string& label, const std::string& name, bool chosen);
bool checkbox(const std::string& label, const std::string& name, bool& value,
              std::string_view help);
/// With 0 for the usual width or colour of text.
struct MenuLook {
    float width = 0;
    ImU32 colour = 0;
    bool follows = true;  ///< Others on their line, if it fits.
};
/// A button that opens a small window. `body` returns whether to close it.
void menu(const std::string& label, const std::string& name, std::string_view help,
          const std::function<bool()>& body, MenuLook look = {});

/// A drop-down list, with its items probed as `name/item`. A label that starts with ## is only read
/// aloud.
std::optional<std::string> choose(const std::string& label, const std::string& name,
                                  const std::string& current, const std::vector<Choice>& choices,
                                  float width);
/// The same, as cards that each have their sentence.
std::optional<std::string> choose_from_gallery(const std::string& label, const std::string& name,
                                               const std::string& current,
                                               const std::vector<Choice>& choices, float width);
/// Of the numbers below `count`.
std::optional<unsigned> choose_number(const std::string& label, const std::string& name,
                                      unsigned current, unsigned count);

/// A text field that reports its contents when the user leaves it or presses Enter.
std::optional<std::string> edit_text(const std::string& name, const std::string& label,
                                     const std::string& current);
/// A text field that changes `value` as the user types. Returns true on Enter.
bool live_text(const std::string& name, const std::string& hint, std::string& value);
/// ImGui's callback for a field whose user data is a std::string.
int resize_string(ImGuiInputTextCallbackData* data);

/// A table with a row of headings. The widths are in ems; 0 takes what is left.
bool begin_table(const char* name, const std::vector<std::pair<std::string, float>>& columns,
                 ImGuiTableFlags flags = 0);

}  // namespace warpscope::gui
