// One SM in the last cycle as a table: each warp's state, buffer and scoreboard, in words.
#include <fmt/core.h>

#include "model/narration.h"
#include "panels/panels.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

std::string scoreboard_text(const WarpReport& warp, Cycle now) {
    if (warp.operands_at > now) {
        return warp.operands_at == kNever
                   ? "awaits memory"
                   : fmt::format("{} to go", counted(warp.operands_at - now, "cycle"));
    }
    return warp.pending_registers == 0 ? "clear"
                                       : fmt::format("clear, {} due", warp.pending_registers);
}

void draw_buffer(const Model& model, const WarpReport& warp) {
    const Using mono(Face::Mono);
    for (const BufferEntry& entry : warp.buffer) {
        if (entry.valid) {
            wrapped_text(instruction_text(model, warp.launch, entry.pc),
                         entry.ready ? theme().good : theme().muted);
        }
    }
}

void draw_warp_table(Model& model) {
    const bool wide = ImGui::GetContentRegionAvail().x > ems(36);
    std::vector<std::pair<std::string, float>> columns = {
        {"Warp", 2.4F}, {"Last cycle", 8.4F}, {"Instruction buffer; green is ready", 0}};
    if (wide) {
        columns.emplace_back("Scoreboard", 7.2F);
    }
    if (!begin_table("warps", columns)) {
        return;
    }
    for (const WarpReport& warp : model.view().warps) {
        ImGui::TableNextColumn();
        const std::string name = fmt::format("w{}", warp.slot);
        const std::string scoreboard = scoreboard_text(warp, model.view().cycle);
        // Every row has room for a full buffer, so that none moves as the buffers fill.
        const float height = static_cast<float>(warp.buffer.size()) * ImGui::GetTextLineHeight();
        if (ImGui::Selectable(name.c_str(), warp.slot == model.slot(),
                              ImGuiSelectableFlags_SpanAllColumns, {0, height}) ||
            take_activation("select/" + name)) {
            model.select_slot(warp.slot);
        }
        probe("select/" + name, warp.slot == model.slot() ? "on" : "off",
              {Role::Toggle, fmt::format("{}: {}, {}", name, info(warp.stall).label, scoreboard)});
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, 0});
        ImGui::TableNextColumn();
        swatch(
            {colour_of(warp.stall), std::string(info(warp.stall).label), info(warp.stall).meaning});
        if (!wide) {
            text(scoreboard, theme().muted);
        }
        ImGui::TableNextColumn();
        draw_buffer(model, warp);
        if (wide) {
            ImGui::TableNextColumn();
            text(scoreboard, theme().muted);
            tooltip(
                "Whether the next instruction's operands are ready, and how many other results "
                "are still due");
        }
        ImGui::PopStyleVar();
    }
    ImGui::EndTable();
}

void draw_window(const Model& model, const PipelineReport& pipeline, unsigned capacity) {
    meter("Reorder buffer", static_cast<unsigned>(pipeline.window.size()), capacity,
          "Instructions that have entered and not yet retired, oldest first");
    legend(
        {{kOrange, "Running"}, {kBlue, "Waits for an operand"}, {kGreen, "Done, waits to retire"}});
    const Using mono(Face::Mono);
    for (const PipelineReport::WindowEntry& entry : pipeline.window) {
        const ImU32 unfinished = entry.started ? kOrange : kBlue;
        const std::string words = instruction_text(model, model.view().launch, entry.pc);
        if (&entry != pipeline.window.data()) {
            same_line_if_room(ems(9.5F));
        }
        swatch({entry.done ? kGreen : unfinished,
                fmt::format("{:<15}", opcode_text(model, model.view().launch, entry.pc)), words});
    }
}

}  // namespace

void draw_buffers_panel(const Ui& ui) {
    Model& model = ui.model();
    const PipelineReport& pipeline = model.view(protocol::kPipeline).pipeline;
    if (const unsigned capacity = ui.machine().sm.reorder_entries; capacity != 0) {
        meter("MSHRs", static_cast<unsigned>(pipeline.mshrs.size()), pipeline.mshr_capacity,
              "Each holds a line that is on its way, and the loads that wait for it");
        return draw_window(model, pipeline, capacity);
    }
    for (std::size_t index = 0; index < pipeline.schedulers.size(); ++index) {
        paragraph(fmt::format("pick/{}", index),
                  fmt::format("Scheduler {}: {}", index,
                              describe_pick(model, pipeline.schedulers[index])),
                  theme().muted);
    }
    draw_warp_table(model);
}

}  // namespace warpscope::gui
