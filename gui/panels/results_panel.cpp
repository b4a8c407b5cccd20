#include "panels/results_panel.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

constexpr const char* kPending = "...";

/// A table of a label and two figures, under `heading`.
bool begin_figures(const char* heading) {
    if (!ImGui::BeginTable(heading, 3, ImGuiTableFlags_RowBg)) {
        return false;
    }
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1.45F);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1);
    ImGui::TableNextColumn();
    text(heading, kHighlight);
    for (const char* label : {"To cursor", "In all"}) {
        ImGui::TableNextColumn();
        right_aligned_text(label, kMuted);
    }
    return true;
}

void draw_figures(const std::string& label, const std::string& so_far, const std::string& whole) {
    ImGui::TableNextColumn();
    right_aligned_text(so_far, kMuted);
    probe("so_far/" + label, so_far);
    ImGui::TableNextColumn();
    right_aligned_text(whole);
    probe("whole/" + label, whole);
}

void draw_rows(const Summary& so_far, const Summary& whole) {
    if (!begin_figures("Figures")) {
        return;
    }
    // Some rows appear only once a launch has used their part, so the two lists may differ.
    for (const SummaryRow& row : whole.rows.empty() ? so_far.rows : whole.rows) {
        const auto earlier = std::ranges::find(so_far.rows, row.label, &SummaryRow::label);
        ImGui::TableNextColumn();
        text(row.label);
        tooltip(row.meaning);
        draw_figures(row.label, earlier == so_far.rows.end() ? "-" : earlier->value,
                     whole.rows.empty() ? kPending : row.value);
    }
    ImGui::EndTable();
}

void draw_stalls(const Summary& so_far, const Summary& whole) {
    if (!begin_figures("Warps' time")) {
        return;
    }
    for (std::size_t i = 0; i < kStallCount; ++i) {
        if (so_far.stall_shares[i] > 0 || whole.stall_shares[i] > 0) {
            ImGui::TableNextColumn();
            swatch(colour_of(static_cast<Stall>(i)), kStalls[i].label);
            tooltip(kStalls[i].meaning);
            draw_figures(std::string(kStalls[i].label), percent(so_far.stall_shares[i]),
                         whole.rows.empty() ? kPending : percent(whole.stall_shares[i]));
        }
    }
    ImGui::EndTable();
}

void draw_output(const std::string& printed) {
    if (!printed.empty() &&
        ImGui::CollapsingHeader("Printed by the run", ImGuiTreeNodeFlags_DefaultOpen)) {
        constexpr long kMostLines = 8;
        const long lines = std::min<long>(std::ranges::count(printed, '\n') + 1, kMostLines);
        ImGui::BeginChild("printed", {0, static_cast<float>(lines) * ImGui::GetTextLineHeight()});
        wrapped_text(printed);
        ImGui::EndChild();
        probe("printed", printed);
    }
}

}  // namespace

void draw_results_panel(const Model& model) {
    const protocol::View& view = model.view();
    draw_output(model.explored().printed);
    if (model.explored().remarks.find(": warning: ") != std::string::npos) {
        wrapped_text("The Launch tab has warnings about this program.", kWarning);
    }
    if (view.so_far.rows.empty()) {
        wrapped_text(view.so_far.title.empty() ? "No results yet." : view.so_far.title, kMuted);
        return;
    }
    wrapped_text(view.launch == 0
                     ? view.so_far.title
                     : fmt::format("Launch {}: {}", view.launch + 1, view.so_far.title));
    probe("launch", view.so_far.title);

    for (const Finding& finding : view.whole.findings) {
        wrapped_text(
            fmt::format("{}:{}: {}", file_name(finding.file), finding.line, finding.message),
            kWarning);
    }
    draw_rows(view.so_far, view.whole);
    draw_stalls(view.so_far, view.whole);
}

}  // namespace warpscope::gui
