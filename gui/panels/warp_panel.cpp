#include "panels/warp_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/bits.h"
#include "base/text.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

constexpr ImU32 kActiveLane = kText;
constexpr ImU32 kWaitingLane = kAccent;
constexpr ImU32 kExitedLane = IM_COL32(72, 79, 92, 255);

/// 32 boxes, lane 0 first, each in the colour that `colour_of_lane` gives.
template <class Colour>
void draw_lanes(float width, Colour colour_of_lane) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float pitch = std::max(2.0F, std::floor(width / kWarpSize));
    const float height = ImGui::GetTextLineHeight();
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const float x = std::round(at.x) + pitch * static_cast<float>(lane);
        ImGui::GetWindowDrawList()->AddRectFilled({x, at.y + 2}, {x + pitch - 1, at.y + height - 2},
                                                  colour_of_lane(kLaneBits[lane]));
    }
    ImGui::Dummy({pitch * kWarpSize, height});
}

void draw_lane_states(const WarpReport& warp) {
    const LaneMask active = warp.stack.empty() ? 0 : warp.stack.back().mask;
    draw_lanes(ImGui::GetContentRegionAvail().x, [&](LaneMask lane) {
        if ((warp.live & lane) != 0) {
            return (active & lane) != 0 ? kActiveLane : kWaitingLane;
        }
        return (warp.threads & lane) != 0 ? kExitedLane : kBackground;
    });
    probe("lanes", fmt::format("{:08x}", active));
    tooltip("Lane 0 is on the left");
    swatch(kActiveLane, fmt::format("{} active", count_bits(active)));
    same_line_if_room(ems(11));
    swatch(kWaitingLane, fmt::format("{} on the stack", count_bits(warp.live & ~active)));
    same_line_if_room(ems(7));
    swatch(kExitedLane, fmt::format("{} exited", count_bits(warp.threads & ~warp.live)));
}

/// The widths are in ems; 0 takes what is left.
bool begin_table(const char* name, std::initializer_list<std::pair<const char*, float>> columns) {
    if (!ImGui::BeginTable(name, static_cast<int>(columns.size()), ImGuiTableFlags_RowBg)) {
        return false;
    }
    for (const auto& [label, width] : columns) {
        ImGui::TableSetupColumn(
            label,
            width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
            ems(width));
    }
    for (const auto& column : columns) {
        ImGui::TableNextColumn();
        text(column.first, kMuted);
    }
    return true;
}

void draw_stack(const WarpReport& warp) {
    ImGui::SeparatorText("Reconvergence stack, top first");
    probe("stack", std::to_string(warp.stack.size()));
    if (!begin_table("stack", {{"PC", 2.5F}, {"Active mask", 0}, {"Rejoins at", 5.5F}})) {
        return;
    }
    for (auto entry = warp.stack.rbegin(); entry != warp.stack.rend(); ++entry) {
        const ImU32 colour = entry == warp.stack.rbegin() ? kActiveLane : kWaitingLane;
        ImGui::TableNextColumn();
        text(std::to_string(entry->pc));
        ImGui::TableNextColumn();
        draw_lanes(ImGui::GetContentRegionAvail().x,
                   [&](LaneMask lane) { return (entry->mask & lane) != 0 ? colour : kRaised; });
        tooltip(fmt::format("{:#010x}", entry->mask));
        ImGui::TableNextColumn();
        text(entry->reconvergence == kNoPc ? "exit" : std::to_string(entry->reconvergence));
    }
    ImGui::EndTable();
}

void draw_buffer(const WarpReport& warp, const protocol::Listing& listing) {
    ImGui::SeparatorText("Instruction buffer");
    if (!begin_table("buffer", {{"Valid", 2.7F}, {"Instruction", 0}, {"Ready", 2.7F}})) {
        return;
    }
    for (const BufferEntry& entry : warp.buffer) {
        const bool shown = entry.valid && entry.pc < listing.instructions.size();
        ImGui::TableNextColumn();
        text(shown ? "yes" : "no", shown ? kText : kMuted);
        ImGui::TableNextColumn();
        text(shown ? listing.instructions[entry.pc].text : "");
        ImGui::TableNextColumn();
        text(entry.ready ? "yes" : "no", entry.ready ? kText : kMuted);
    }
    ImGui::EndTable();
}

}  // namespace

void draw_warp_panel(const Model& model) {
    const WarpReport* warp = model.warp(model.slot());
    if (warp == nullptr) {
        wrapped_text(fmt::format("Slot {} of SM {} holds no warp in this cycle. Click a coloured "
                                 "cell of the timeline.",
                                 model.slot(), model.sm()),
                     kMuted);
        probe("warp", "");
        return;
    }
    const std::string title =
        fmt::format("w{}: block ({},{},{}), warp {}, scheduler {}", warp->slot, warp->block.x,
                    warp->block.y, warp->block.z, warp->index_in_block, warp->scheduler);
    text(title, kHighlight);
    probe("warp", title);
    same_line_if_room(swatch_width(info(warp->stall).label));
    swatch(colour_of(warp->stall), info(warp->stall).label);
    probe("warp_state", std::string(info(warp->stall).key));
    tooltip(fmt::format("In the cycle before the cursor: {}\n{} in flight.",
                        info(warp->stall).meaning,
                        counted(warp->pending_accesses, "memory instruction")));
    draw_lane_states(*warp);
    draw_stack(*warp);
    draw_buffer(*warp, model.listing());
}

}  // namespace warpscope::gui
