// The whole run over time: what the chip's warps were doing, and how much data moved.
#include <fmt/core.h>

#include "panels/panels.h"
#include "support/text.h"
#include "widgets/plots.h"
#include "widgets/timeline.h"

namespace warpscope::gui {
namespace {

constexpr unsigned kVeilAlpha = 140;

/// How fast a total grew in each interval, drawn as a step: two points for each.
template <class Total>
std::vector<double> rates(const std::vector<Totals>& series, double scale, Total total) {
    std::vector<double> values;
    for (std::size_t index = 1; index < series.size(); ++index) {
        const double growth = static_cast<double>(total(series[index])) -
                              static_cast<double>(total(series[index - 1]));
        values.insert(
            values.end(), 2,
            scale * growth / static_cast<double>(series[index].cycle - series[index - 1].cycle));
    }
    return values;
}

int format_cycle(double value, char* buffer, int size, void* /*data*/) {
    return std::snprintf(buffer, static_cast<std::size_t>(size), "%s",
                         with_commas(static_cast<Cycle>(std::max(value, 0.0))).c_str());
}

void set_axes(const std::vector<double>& cycles, double most) {
    ImPlot::SetupAxisFormat(ImAxis_X1, format_cycle);
    // The label of a tick at the right edge would be cut off.
    const auto last = static_cast<Cycle>(cycles.back());
    Viewport viewport;
    viewport.fit(last, ImGui::GetContentRegionAvail().x);
    const Cycle spacing = viewport.tick_spacing(ems(6));
    std::vector<double> ticks;
    for (Cycle tick = 0; viewport.x_of(last - tick) > ems(2.5F);
         tick += std::min(spacing, last - tick)) {
        ticks.push_back(static_cast<double>(tick));
    }
    ImPlot::SetupAxisTicks(ImAxis_X1, ticks.data(), static_cast<int>(ticks.size()));
    ImPlot::SetupAxesLimits(0, cycles.back(), 0, 1.05 * std::max(most, 1.0), ImPlotCond_Always);
}

bool has_estimates(const Model& model) {
    return model.history().series.back().estimated_cycles != 0;
}

/// For a plot's description.
const char* caveat(const Model& model) {
    return has_estimates(model) ? " Parts of this are estimated by sampling." : "";
}

void veil_estimates(const std::vector<Totals>& series) {
    const auto is_estimated = [&](std::size_t index) {
        return series[index].estimated_cycles != series[index - 1].estimated_cycles;
    };
    ImDrawList& list = *ImPlot::GetPlotDrawList();
    for (std::size_t end = 1; end < series.size(); ++end) {
        const std::size_t first = end;
        while (end < series.size() && is_estimated(end)) {
            ++end;
        }
        if (end == first) {
            continue;
        }
        const ImVec2 min = ImPlot::PlotToPixels(static_cast<double>(series[first - 1].cycle),
                                                ImPlot::GetPlotLimits().Y.Max);
        const ImVec2 max = ImPlot::PlotToPixels(static_cast<double>(series[end - 1].cycle), 0.0);
        list.AddRectFilled(min, max, with_alpha(theme().selection, kVeilAlpha));
        if (const float spare = max.x - min.x - width_of("Estimated"); spare > 8) {
            list.AddText({std::round(min.x + spare / 2), std::round((min.y + max.y - ems(1)) / 2)},
                         theme().text, "Estimated");
        }
    }
}

void finish_plot(Model& model) {
    veil_estimates(model.history().series);
    const auto cursor = static_cast<double>(model.cursor());
    plot_line({cursor, cursor}, {0, ImPlot::GetPlotLimits().Y.Max}, theme().highlight);
    if (plot_is_hovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        model.jump(static_cast<Cycle>(std::max(ImPlot::GetPlotMousePos().x, 0.0)));
    }
    ImPlot::EndPlot();
}

void draw_stalls(Model& model, const std::vector<double>& cycles, ImVec2 size) {
    const std::vector<Totals>& series = model.history().series;
    std::vector<std::vector<double>> tops(1, std::vector<double>(cycles.size()));
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        std::vector<double> top =
            rates(series, 1, [&](const Totals& totals) { return totals.stalls[stall]; });
        std::ranges::transform(top, tops.back(), top.begin(), std::plus());
        tops.push_back(std::move(top));
    }
    const double most = std::ranges::max(tops.back());
    if (!begin_plot(
            "stall_plot", size, nullptr, "Warps on the chip",
            fmt::format(
                "At most {:.0f} warps were on the chip. The Results panel divides their time.{}",
                most, caveat(model)))) {
        return;
    }
    set_axes(cycles, most);
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        ImPlot::SetNextFillStyle(
            ImGui::ColorConvertU32ToFloat4(colour_of(static_cast<Stall>(stall))));
        ImPlot::PlotShaded("##stall", cycles.data(), tops[stall].data(), tops[stall + 1].data(),
                           static_cast<int>(cycles.size()));
    }
    finish_plot(model);
}

void draw_bandwidth(Model& model, const std::vector<double>& cycles, ImVec2 size,
                    double gigahertz) {
    const std::vector<Totals>& series = model.history().series;
    const std::vector<double> dram = rates(series, gigahertz, std::mem_fn(&Totals::dram_bytes));
    const std::vector<double> l2 = rates(series, gigahertz, std::mem_fn(&Totals::l2_bytes));
    const double peak = model.history().peaks.dram_bytes * gigahertz;
    if (!begin_plot("bandwidth_plot", size, "Cycle", "GB/s",
                    fmt::format("DRAM reached {:.1f} GB/s, of a peak of {:.1f}.{}",
                                std::ranges::max(dram), peak, caveat(model)))) {
        return;
    }
    set_axes(cycles, std::max(peak, std::ranges::max(l2)));
    plot_line({0, cycles.back()}, {peak, peak}, kGrey);
    plot_line(cycles, l2, kSky);
    plot_line(cycles, dram, kOrange);
    finish_plot(model);
}

}  // namespace

void draw_plots_panel(const Ui& ui) {
    Model& model = ui.model();
    const std::vector<Totals>& series = model.history().series;
    if (series.size() < 2) {
        return;
    }
    std::vector<double> cycles;
    for (std::size_t index = 1; index < series.size(); ++index) {
        cycles.insert(cycles.end(), {static_cast<double>(series[index - 1].cycle),
                                     static_cast<double>(series[index].cycle)});
    }
    stall_legend({&model});
    const Using small(Face::Small);
    const float width = ImGui::GetContentRegionAvail().x;
    const bool aligned = ImPlot::BeginAlignedPlots("plots");
    draw_stalls(model, cycles, {width, std::max(0.48F * ImGui::GetContentRegionAvail().y, ems(6))});
    std::vector<Key> keys = {{kSky, "L2 traffic"},
                             {kOrange, "DRAM traffic"},
                             {kGrey, "DRAM's peak"},
                             {theme().highlight, "Cursor; click to move it"}};
    if (has_estimates(model)) {
        keys.push_back({theme().selection, "Estimated",
                        "What sampling did not time is spread evenly over these cycles"});
    }
    legend(keys);
    draw_bandwidth(model, cycles, {width, Canvas::remaining(ems(6))},
                   ui.machine().chip.clock_mhz / 1000.0);
    if (aligned) {
        ImPlot::EndAlignedPlots();
    }
}

}  // namespace warpscope::gui
