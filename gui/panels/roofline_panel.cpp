// The roofline of each run, with the launch under the cursor marked.
#include <fmt/core.h>

#include "model/roofline.h"
#include "panels/panels.h"
#include "support/text.h"
#include "widgets/plots.h"

namespace warpscope::gui {
namespace {

ImPlotRect limits_of(const std::vector<Roofline>& runs) {
    ImPlotRect limits = {HUGE_VAL, 0, HUGE_VAL, 0};
    const auto include = [&](double x, double y) {
        limits = {std::min(limits.X.Min, x / 4), std::max(limits.X.Max, x * 4),
                  std::min(limits.Y.Min, y / 4), std::max(limits.Y.Max, y * 2)};
    };
    for (const Roofline& run : runs) {
        for (const double peak : {run.peak, run.tensor_peak}) {
            if (peak > 0) {
                include(peak / run.bandwidth / 8, peak / 8);
                // A tensor roof has its name above it.
                include(peak / run.bandwidth * 4, run.tensor_peak > 0 ? 2 * peak : peak);
            }
        }
        for (const Roofline::Point& point : run.points) {
            include(std::isinf(point.intensity) ? run.peak / run.bandwidth : point.intensity,
                    point.speed);
        }
    }
    return limits;
}

/// A launch with no DRAM traffic lies beyond any scale, so it is an arrow at the right edge.
ImVec2 draw_launch(const Roofline::Point& point, ImU32 colour, float radius) {
    if (!std::isinf(point.intensity)) {
        plot_point(point.intensity, point.speed, colour, radius);
        return ImPlot::PlotToPixels(point.intensity, point.speed);
    }
    ImVec2 at = ImPlot::PlotToPixels(ImPlot::GetPlotLimits().X.Max, point.speed);
    at.x -= 12;
    ImPlot::GetPlotDrawList()->AddTriangleFilled({at.x - radius, at.y - radius},
                                                 {at.x + 1.5F * radius, at.y},
                                                 {at.x - radius, at.y + radius}, colour);
    return at;
}

std::string reading_of(const Roofline::Point& point) {
    return fmt::format("Launch {}, {}: {}, {:.3g} billion a second{}", point.launch + 1, point.name,
                       std::isinf(point.intensity)
                           ? "no DRAM traffic"
                           : fmt::format("{:.3g} per byte", point.intensity),
                       point.speed, point.is_estimate ? ", by estimate" : "");
}

void draw_launches(Workspace& workspace, const std::vector<Roofline>& runs, std::size_t index,
                   float radius) {
    constexpr std::size_t kMostProbed = 100;
    const bool is_shown = index == workspace.focus();
    const Roofline::Point* hovered = nullptr;
    for (const Roofline::Point& point : runs[index].points) {
        const ImVec2 at = draw_launch(point, series_colour(index), radius);
        const ImVec2 min = {at.x - 6, at.y - 6};
        const ImVec2 max = {at.x + 6, at.y + 6};
        hovered = plot_is_hovered() && ImGui::IsMouseHoveringRect(min, max) ? &point : hovered;
        if (is_shown && point.launch < kMostProbed) {
            probe_area(fmt::format("roofline/launch/{}", point.launch + 1), min, max);
        }
    }
    if (const Roofline::Point* chosen = runs[index].find(workspace.model().view().launch);
        chosen != nullptr && is_shown) {
        const ImVec2 at = draw_launch(*chosen, series_colour(index), radius);
        const float ring = radius + 5;
        ImPlot::GetPlotDrawList()->AddCircle(at, ring, theme().highlight, 0, 2);
        probe_area("roofline/chosen", {at.x - ring, at.y - ring}, {at.x + ring, at.y + ring},
                   reading_of(*chosen));
    }
    if (hovered != nullptr) {
        show_tooltip(reading_of(*hovered));
        if (is_shown && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            workspace.model().jump(hovered->middle);
        }
    }
}

/// With one roof there is no need. The higher has its name above it, and the lower below.
void label_roofs(const std::vector<Roofline>& runs, std::size_t focus, double right) {
    const auto has_tensor_roof = [](const Roofline& run) { return run.tensor_peak > 0; };
    const auto first = std::ranges::find_if(runs, has_tensor_roof);
    if (first == runs.end()) {
        return;
    }
    const Roofline& run = has_tensor_roof(runs[focus]) ? runs[focus] : *first;
    for (const bool is_tensor : {false, true}) {
        const double peak = is_tensor ? run.tensor_peak : run.peak;
        const std::string words = fmt::format("{} roof: {} TFLOP/s", is_tensor ? "Tensor" : "FP32",
                                              significant(peak / 1000));
        const float line = ImGui::GetTextLineHeight();
        const ImVec2 end = ImPlot::PlotToPixels(right, peak);
        const ImVec2 at = {end.x - width_of(words) - 4,
                           end.y + (is_tensor == (run.tensor_peak > run.peak) ? -line - 2 : 2)};
        ImPlot::GetPlotDrawList()->AddText(at, theme().text, words.c_str());
        probe_area(is_tensor ? "roofline/tensor" : "roofline/fp32", at, {end.x, at.y + line}, words,
                   {Role::Text});
    }
}

void draw_plot(Workspace& workspace, const std::vector<Roofline>& runs, bool flops) {
    const Using small(Face::Small);
    if (!begin_plot("roofline_plot", {ImGui::GetContentRegionAvail().x, Canvas::remaining(ems(7))},
                    flops ? "FLOP per DRAM byte" : "Thread instructions per DRAM byte",
                    flops ? "GFLOP/s" : "Billions per second", "")) {
        return;
    }
    const ImPlotRect limits = limits_of(runs);
    ImPlot::SetupAxisScale(ImAxis_X1, ImPlotScale_Log10);
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    ImPlot::SetupAxesLimits(limits.X.Min, limits.X.Max, limits.Y.Min, limits.Y.Max,
                            ImPlotCond_Always);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Roofline& run = runs[index];
        // Earlier runs are drawn larger, so that they show where later ones lie on them.
        const float extra = 2.5F * static_cast<float>(runs.size() - 1 - index);
        for (const double peak : {run.peak, run.tensor_peak}) {
            if (peak > 0) {
                plot_line({limits.X.Min, peak / run.bandwidth, limits.X.Max},
                          {limits.X.Min * run.bandwidth, peak, peak}, series_colour(index),
                          2 + extra);
            }
        }
        draw_launches(workspace, runs, index, 4.5F + extra);
    }
    label_roofs(runs, workspace.focus(), limits.X.Max);
    ImPlot::EndPlot();
}

void draw_roofline_panel(const Ui& ui, bool& wants_flops) {
    if (ui.model().history().peaks.flops == 0) {
        return;
    }
    const bool has_flops = !Roofline(ui.model(), true).points.empty();
    ImGui::BeginDisabled(!has_flops);
    wants_flops = tab("Floating point", "roofline/flops", wants_flops && has_flops,
                      "Adds and multiplies, against the FP32 peak or the tensor units'") ||
                  wants_flops;
    ImGui::EndDisabled();
    ImGui::SameLine();
    wants_flops = !tab("All instructions", "roofline/instructions", !wants_flops || !has_flops,
                       "Against the schedulers' peak") &&
                  wants_flops;
    const bool flops = wants_flops && has_flops;
    std::vector<Roofline> runs;
    std::vector<Key> keys;
    for (const Workspace::Run& run : ui.workspace.runs()) {
        keys.push_back({series_colour(runs.size()), ui.workspace.runs().size() == 1
                                                        ? "The GPU's roof, and each launch"
                                                        : ui.workspace.label(runs.size())});
        runs.emplace_back(run.model, flops);
    }
    keys.push_back({theme().highlight, "The launch at the cursor"});
    paragraph("roofline", runs[ui.workspace.focus()].verdict(ui.model().view().launch));
    legend(keys);
    draw_plot(ui.workspace, runs, flops);
}

}  // namespace

Draw roofline_panel() {
    return [wants_flops = true](const Ui& ui) mutable { draw_roofline_panel(ui, wants_flops); };
}

}  // namespace warpscope::gui
