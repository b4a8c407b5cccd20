// The figures of the launch under the cursor, and what the run printed.
#include <fmt/core.h>

#include "panels/panels.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr const char* kPending = "…";

/// A table of a label and two figures, under `title`.
bool begin_figures(const char* title) {
    if (!ImGui::BeginTable(title, 3, ImGuiTableFlags_RowBg)) {
        return false;
    }
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1.7F);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1);
    ImGui::TableNextColumn();
    heading(title);
    for (const char* label : {"To cursor", "In all"}) {
        ImGui::TableNextColumn();
        right_aligned_text(label, theme().muted);
    }
    return true;
}

void draw_figures(const std::string& label, const std::string& so_far, const std::string& whole) {
    ImGui::TableNextColumn();
    right_aligned_text(so_far, theme().muted);
    probe("so_far/" + label, so_far);
    ImGui::TableNextColumn();
    right_aligned_text(whole);
    probe("whole/" + label, whole, {Role::Text, label});
}

void draw_rows(const Summary& so_far, const Summary& whole) {
    if (!begin_figures("Figures")) {
        return;
    }
    // Some rows appear only once a launch has used their part, so the two lists may differ.
    for (const SummaryRow& row : whole.rows.empty() ? so_far.rows : whole.rows) {
        const auto earlier = std::ranges::find(so_far.rows, row.label, &SummaryRow::label);
        ImGui::TableNextColumn();
        wrapped_text(row.label);
        tooltip(definition(row));
        draw_figures(row.label, earlier == so_far.rows.end() ? "-" : earlier->value,
                     whole.rows.empty() ? kPending : row.value);
    }
    ImGui::EndTable();
}

void draw_stalls(const Summary& so_far, const Summary& whole, bool has_counts) {
    if (!begin_figures("Warps' time")) {
        return;
    }
    for (std::size_t i = 0; i < kStallCount; ++i) {
        if (so_far.stall_shares[i] > 0 || whole.stall_shares[i] > 0) {
            const std::string label(kStalls[i].label);
            ImGui::TableNextColumn();
            swatch(
                {colour_of(static_cast<Stall>(i)), label,
                 fmt::format("{}\nUnit: per cent of resident warps' cycles.", kStalls[i].meaning)});
            draw_figures(label, has_counts ? percent(so_far.stall_shares[i]) : "-",
                         whole.rows.empty() ? kPending : percent(whole.stall_shares[i]));
        }
    }
    ImGui::EndTable();
}

void draw_output(const std::string& printed) {
    constexpr long kMostLines = 8;
    const long lines = std::min<long>(std::ranges::count(trim(printed), '\n') + 1, kMostLines);
    heading("Printed by the run");
    ImGui::BeginChild("printed", {0, static_cast<float>(lines) * ImGui::GetTextLineHeight() + 2});
    {
        const Using mono(Face::Mono);
        paragraph("printed", printed);
    }
    ImGui::EndChild();
}

}  // namespace

void draw_results_panel(const Ui& ui) {
    const protocol::View& view = ui.model().view();
    if (const std::string& printed = ui.model().explored().printed; !printed.empty()) {
        draw_output(printed);
    }
    const std::string& title = view.whole.title.empty() ? view.so_far.title : view.whole.title;
    if (view.so_far.rows.empty() && view.whole.rows.empty()) {
        return paragraph("launch", title.empty() ? "No results yet." : title, theme().muted);
    }
    wrapped_text(view.launch == 0 ? title : fmt::format("Launch {}: {}", view.launch + 1, title),
                 theme().highlight);
    probe("launch", title, {Role::Text});
    const bool has_counts = view.sample < protocol::View::Sample::Uncounted;
    if (!has_counts) {
        paragraph("so_far/sampled",
                  view.sample == protocol::View::Sample::Untimed
                      ? "This part was not timed, so there are no counts up to the cursor."
                      : "This part is a sample, so there are no counts up to the cursor.",
                  theme().muted);
    }
    draw_rows(view.so_far, view.whole);
    if (!ui.model().setup().program.functional) {
        draw_stalls(view.so_far, view.whole, has_counts);
    }
}

}  // namespace warpscope::gui
