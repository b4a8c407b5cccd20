// The scheduling study's table. Each cell opens as a live comparison.
#include <fmt/core.h>

#include "panels/panels.h"
#include "reports/study.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

using Row = study::Recorded::Row;

ImU32 shade_of(double speed_up) {
    const double strength = std::min(std::abs(std::log2(speed_up)) * 2, 1.0);
    return with_alpha(speed_up > 1 ? kBlue : kVermilion, static_cast<unsigned>(150 * strength));
}

void draw_row(Workspace& workspace, const Row& row) {
    const std::vector<std::string>& schedulers = workspace.catalogue().study.schedulers;
    const double base =
        row.cycles[std::ranges::find(schedulers, study::kBaseline) - schedulers.begin()];
    const std::string name = row.input.substr(0, row.input.find(':'));
    ImGui::TableNextColumn();
    text(name);
    for (std::size_t column = 0; column < schedulers.size(); ++column) {
        const std::string& scheduler = schedulers[column];
        if (scheduler == study::kBaseline) {
            continue;
        }
        const double speed_up = base / row.cycles[column];
        const std::string cell = fmt::format("study/{}/{}", name, scheduler);
        const std::string words = fmt::format("{:.2f}", speed_up);
        ImGui::TableNextColumn();
        ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, shade_of(speed_up));
        if (ImGui::Selectable(fmt::format("{}##{}", words, cell).c_str()) ||
            take_activation(cell)) {
            const std::map<std::string, std::string> settings = {{study::kIdealPaging, "true"}};
            workspace.compare({{row.input, row.gpu, study::kBaseline, settings},
                               {row.input, row.gpu, scheduler, settings}});
        }
        probe(cell, fmt::format("{} under {}: {}", name, scheduler, words), {Role::Button});
        tooltip(fmt::format(
            "{} under {} takes {} kernel cycles{}, against {} under rr.\nClick to run both.", name,
            scheduler, with_commas(static_cast<Count>(row.cycles[column])),
            scheduler == "random" ? " on average" : "", with_commas(static_cast<Count>(base))));
    }
}

void draw_study_panel(Workspace& workspace, std::string& gpu) {
    const study::Recorded& recorded = workspace.catalogue().study;
    std::vector<Choice> gpus;
    for (const Row& row : recorded.rows) {
        if (gpus.empty() || gpus.back().name != row.gpu) {
            gpus.push_back({row.gpu, ""});
        }
    }
    gpu = choose("On", "study_gpu", gpu, gpus, ems(6)).value_or(gpu);
    same_line_if_room(ems(20));
    paragraph("study",
              "Speed-up over rr, as recorded by warpscope study. Click a cell to run it here.",
              theme().muted);
    legend({{kBlue, "Faster than rr"}, {kVermilion, "Slower"}});
    std::vector<std::pair<std::string, float>> columns = {{"Workload", 6.6F}};
    for (const std::string& scheduler : recorded.schedulers) {
        if (scheduler != study::kBaseline) {
            columns.emplace_back(scheduler,
                                 std::max(width_of(scheduler), width_of("0.00")) / ems(1));
        }
    }
    if (!begin_table("study", columns, ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY)) {
        return;
    }
    std::string kind;
    for (const Row& row : recorded.rows) {
        if (row.gpu == gpu) {
            if (std::exchange(kind, row.kind) != row.kind) {
                ImGui::TableNextColumn();
                heading(kind);
                ImGui::TableNextRow();
            }
            draw_row(workspace, row);
        }
    }
    ImGui::EndTable();
}

}  // namespace

Draw study_panel() {
    return [gpu = std::string("gtx480")](const Ui& ui) mutable {
        draw_study_panel(ui.workspace, gpu);
    };
}

}  // namespace warpscope::gui
