// What limits the launch's occupancy, and what other choices would give.
#include <fmt/core.h>

#include "panels/panels.h"
#include "reports/ratio.h"
#include "support/text.h"
#include "widgets/plots.h"

namespace warpscope::gui {
namespace {

constexpr std::array<const char*, 3> kAxes = {"Threads per block", "Registers per thread",
                                              "Shared KiB per block"};

void draw_curve(const OccupancyCurve& curve, const char* axis, double present, ImVec2 size,
                bool first) {
    const auto cliff = std::ranges::find_if(curve.values, [&](const double& value) {
        return value > curve.current &&
               curve.percents[static_cast<std::size_t>(&value - curve.values.data())] < present;
    });
    const std::string description = fmt::format(
        "{}: {:g}.{}", axis, curve.current,
        cliff == curve.values.end() ? "" : fmt::format(" Occupancy falls at {:g}.", *cliff));
    if (!begin_plot(std::string("curves/") + axis, size, axis, first ? "Occupancy, %" : nullptr,
                    description)) {
        return;
    }
    ImPlot::SetupAxesLimits(0, std::max(curve.values.back(), curve.current), 0, 105,
                            ImPlotCond_Always);
    ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(kSky));
    ImPlot::PlotStairs("##curve", curve.values.data(), curve.percents.data(),
                       static_cast<int>(curve.values.size()));
    plot_point(curve.current, present, kOrange);
    if (plot_is_hovered()) {
        const auto index = std::min<std::size_t>(
            std::ranges::lower_bound(curve.values, ImPlot::GetPlotMousePos().x) -
                curve.values.begin(),
            curve.values.size() - 1);
        show_tooltip(fmt::format("{}: {:g} gives {:.1f}%", axis, curve.values[index],
                                 curve.percents[index]));
    }
    ImPlot::EndPlot();
}

}  // namespace

void draw_occupancy_panel(const Ui& ui) {
    const Analysis& analysis = ui.model().analysis();
    const Occupancy& occupancy = analysis.occupancy;
    if (analysis.curves[0].values.empty()) {
        return paragraph("occupancy", "No launch has begun.", theme().muted);
    }
    constexpr std::array<const char*, 4> kLimiters = {
        "the SM's thread slots", "the SM's block slots", "registers", "shared memory"};
    const char* achieved =
        ui.model().explored().estimated ? " The sampled run achieved about " : " The run achieved ";
    paragraph("occupancy",
              fmt::format("An SM holds {}, filling {} of its warp slots. The limit is {}.{}",
                          counted(occupancy.blocks_per_sm, "block"), percent(occupancy.theoretical),
                          kLimiters[static_cast<std::size_t>(occupancy.limiter)],
                          analysis.achieved_occupancy == 0
                              ? ""
                              : achieved + percent(analysis.achieved_occupancy) + "."));
    legend({{kOrange, "This launch"}, {kSky, "If only that one figure changed"}});
    const Using small(Face::Small);
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool across = room.x > ems(27);
    const ImVec2 size = across ? ImVec2(room.x / 3, std::max(room.y, ems(7)))
                               : ImVec2(room.x, std::max(room.y / 3 - 5, ems(7)));
    for (std::size_t index = 0; index < kAxes.size(); ++index) {
        if (across && index > 0) {
            ImGui::SameLine(0, 0);
        }
        draw_curve(analysis.curves[index], kAxes[index], 100 * occupancy.theoretical, size,
                   index == 0 || !across);
    }
}

}  // namespace warpscope::gui
