#include "model/marks.h"

#include <fmt/core.h>

#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {

HeatMark heat_mark(HeatKind kind, const Heat& heat, const Heat& total) {
    const auto in_percent = [](double part) {
        return part < 0.005 ? "" : fmt::format("{:.0f}%", 100 * part);
    };
    const double stalls = ratio(heat.stalled, total.stalled);
    const double caused = ratio(heat.charged, total.charged);
    const double idle =
        ratio(heat.instructions * kWarpSize - heat.active_lanes, heat.instructions * kWarpSize);
    const double sectors = ratio(heat.sectors, heat.requests);
    const std::string details = fmt::format(
        "{}, which cause {} of the warps' time. {} of all waiting is here{}. {} of lanes idle; {} "
        "of {} diverged. {:.1f} sectors for each "
        "global request. {}.",
        counted(heat.instructions, "warp instruction"), percent(caused), percent(stalls),
        heat.stalled == 0 ? "" : ", mostly for: " + to_lower(info(heat.worst).label), percent(idle),
        with_commas(heat.divergent_branches), with_commas(heat.branches) + " branches", sectors,
        counted(heat.conflicts, "bank conflict"));
    switch (kind) {
        case HeatKind::Causes: return {0, caused, in_percent(caused), details};
        case HeatKind::Stalls: return {0, stalls, in_percent(stalls), details};
        case HeatKind::Divergence: return {0, idle, in_percent(idle), details};
        case HeatKind::Sectors:
            return {0, std::min(sectors / kWarpSize, 1.0),
                    sectors == 0 ? "" : fmt::format("{:.1f}", sectors), details};
        default:
            return {0, ratio(heat.conflicts, total.conflicts),
                    heat.conflicts < 10'000
                        ? (heat.conflicts == 0 ? "" : std::to_string(heat.conflicts))
                        : fmt::format("{}k", heat.conflicts / 1000),
                    details};
    }
}

std::string gain_in_words(const Finding& finding, const Model& model) {
    const char* estimate = model.forecast().is_empty() ? "by estimate" : "by first estimate";
    return finding.speedup <= 1 ? ""
                                : fmt::format("{:.2f}× as fast without it, {}", finding.speedup,
                                              finding.measured ? "as measured" : estimate);
}

Marks marks_of(const Workspace& workspace) {
    const Model& model = workspace.model();
    const auto is_here = [name = file_name(model.source().name)](std::string_view path) {
        return !name.empty() && file_name(path) == name;
    };
    Marks marks = {.selected = is_here(workspace.line().file) ? workspace.line().line : 0};
    std::ranges::copy_if(model.problems(), std::back_inserter(marks.problems),
                         [&](const protocol::Problem& problem) {
                             return problem.where.line != 0 && is_here(problem.where.file);
                         });
    for (const Breakpoint& place : model.breaks.lines) {
        if (is_here(place.file)) {
            marks.breakpoints.push_back(place.line);
        }
    }
    if (model.edited()) {
        return marks;
    }
    for (const LineHeat& line : model.analysis().lines) {
        if (is_here(line.file)) {
            marks.heat.push_back(heat_mark(workspace.heat, line.heat, model.analysis().total));
            marks.heat.back().line = line.line;
        }
    }
    for (const Finding& finding : workspace.marks_findings&& model.setup().what_if.is_none()
                                      ? model.findings()
                                      : std::vector<Finding>()) {
        if (is_here(finding.file) && finding.line != 0 && finding.speedup > 1) {
            marks.findings.push_back(
                {finding.line, finding.title() + ": " + gain_in_words(finding, model)});
        }
    }
    const Listing::Row* next = model.next_instruction();
    marks.running = next != nullptr && model.subject() != Subject::None &&
                            is_here(model.listing().files[next->file].name)
                        ? next->line
                        : 0;
    return marks;
}

}  // namespace warpscope::gui
