// Where named widgets are and what they say, so that tests can click and read a canvas.
#pragma once

#include <imgui.h>

#include <map>
#include <string>

namespace warpscope::gui {

struct ProbedWidget {
    ImVec2 min;
    ImVec2 max;
    std::string text;
};

/// Those of the frame being drawn, or of the last one.
inline std::map<std::string, ProbedWidget>& probed_widgets() {
    static std::map<std::string, ProbedWidget> widgets;
    return widgets;
}

/// Names the widget just drawn, if any of it is on screen.
inline void probe(const std::string& name, std::string text = "") {
    if (ImGui::IsItemVisible()) {
        probed_widgets()[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                  std::move(text)};
    }
}

}  // namespace warpscope::gui
