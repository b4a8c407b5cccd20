// ImPlot, as the panels use it: fixed axes, so that the wheel still scrolls.
#pragma once

#include <implot.h>

#include "widgets/widgets.h"

namespace warpscope::gui {

/// `description` is read aloud. If this returns true, call ImPlot::EndPlot.
inline bool begin_plot(const std::string& name, ImVec2 size, const char* across, const char* up,
                       const std::string& description) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy(size);
    probe(name, description, {Role::Text});
    ImGui::SetCursorScreenPos(at);
    if (!ImPlot::BeginPlot(("##" + name).c_str(), size,
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) {
        return false;
    }
    ImPlot::SetupAxes(across, up, ImPlotAxisFlags_NoHighlight, ImPlotAxisFlags_NoHighlight);
    return true;
}

inline void plot_line(const std::vector<double>& xs, const std::vector<double>& ys, ImU32 colour,
                      float weight = 2) {
    ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(colour), weight);
    ImPlot::PlotLine("##line", xs.data(), ys.data(), static_cast<int>(xs.size()));
}

inline void plot_point(double x, double y, ImU32 colour, float radius = 4.5F) {
    const ImVec2 at = ImPlot::PlotToPixels(x, y);
    ImPlot::GetPlotDrawList()->AddCircleFilled(at, radius + 1.5F, theme().panel);
    ImPlot::GetPlotDrawList()->AddCircleFilled(at, radius, colour);
}

inline bool plot_is_hovered() {
    const ImVec2 min = ImPlot::GetPlotPos();
    const ImVec2 size = ImPlot::GetPlotSize();
    return ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows |
                                  ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
           ImGui::IsMouseHoveringRect(min, {min.x + size.x, min.y + size.y});
}

}  // namespace warpscope::gui
