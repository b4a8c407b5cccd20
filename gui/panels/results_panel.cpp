#include "panels/results_panel.h"

#include <fmt/core.h>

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
    for (std::size_t i = 0; i < so_far.rows.size(); ++i) {
        const SummaryRow& row = so_far.rows[i];
        ImGui::TableNextColumn();
        text(row.label);
        tooltip(row.meaning);
        draw_figures(row.label, row.value, whole.rows.empty() ? kPending : whole.rows[i].value);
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

}  // namespace

void draw_results_panel(const Model& model) {
    const protocol::View& view = model.view();
    if (view.so_far.rows.empty()) {
        text("No results yet.", kMuted);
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
