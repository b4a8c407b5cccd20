// Where named widgets are and what they say. Tests click and read the canvas by this, and the page
// mirrors it in elements that a keyboard and a screen reader can reach.
#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

namespace warpscope::gui {

enum class Role : std::uint8_t {
    None,
    Button,
    Toggle,
    Check,
    Select,
    Field,
    Slider,
    Heading,
    Text,
    Status,
    Alert
};

struct Meaning {
    Role role = Role::None;
    std::string label = {};
    std::vector<std::string> options = {};  ///< Of a list; or a slider's least and most.
};

struct ProbedWidget {
    std::string name;
    ImVec2 min;
    ImVec2 max;
    std::string text;
    Meaning meaning;
    bool visible = false;
    bool disabled = false;
    bool active = false;  ///< A field that has the keyboard, or a widget that is held down.
};

/// Those of the frame being drawn, or of the last one, in the order of drawing.
std::vector<ProbedWidget>& probed_widgets();

/// Names the widget just drawn.
void probe(const std::string& name, std::string text = "", Meaning meaning = {});
/// Names a part of a drawing.
void probe_area(const std::string& name, ImVec2 min, ImVec2 max, std::string text = "",
                Meaning meaning = {});

/// Works a widget in the next frame, as a click or an edit would.
void activate(std::string name, std::string value);
/// For the widget just drawn.
std::optional<std::string> take_activation(const std::string& name);
/// The activation with which the page says that the keyboard has left the canvas.
inline constexpr const char* kLeaveField = "leave_field";
/// Whether any other is still to be taken in this frame.
bool has_activations();
/// Scrolls a widget into sight in the next frame.
void reveal(std::string name);

void begin_probing();
/// The widgets and the windows that float above them, as JSON.
std::string widget_report();

}  // namespace warpscope::gui
