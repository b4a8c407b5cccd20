// Text and figures.
#include "widgets/widgets.h"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>

#include "widgets/fonts.h"
#include "widgets/text_audit.h"

namespace warpscope::gui {
namespace {

constexpr float kSwatchEms = 0.65F;

/// Longer texts are a program's output, which is not worth measuring in every frame.
constexpr std::size_t kMaxProseBytes = 2000;

/// ImGui would also break a line after the point or the comma in a number.
std::string broken_at_spaces(std::string_view prose, float width) {
    std::string lines(prose);
    std::size_t start = 0;
    std::size_t space = 0;
    for (std::size_t at = 0; at <= prose.size(); ++at) {
        if (at < prose.size() && prose[at] != ' ' && prose[at] != '\n') {
            continue;
        }
        if (space > start && width_of(prose.substr(start, at - start)) > width) {
            lines[space] = '\n';
            start = space + 1;
        }
        space = at;
        start = at < prose.size() && prose[at] == '\n' ? at + 1 : start;
    }
    return lines;
}

}  // namespace

float width_of(std::string_view text) {
    return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

std::string shortened(std::string_view text, float width) {
    if (text.empty() || width_of(text) <= width) {
        return std::string(text);
    }
    note_shortened(text);
    const char* end = nullptr;
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - width_of("…") - 1, 0, text.data(),
                                    text.data() + text.size(), &end);
    return std::string(text.data(), end) + "…";
}

void text(std::string_view content, ImU32 colour) {
    note_characters(content);
    ImGui::PushStyleColor(ImGuiCol_Text, colour == 0 ? theme().text : colour);
    ImGui::TextUnformatted(content.empty() ? "" : content.data(),
                           content.empty() ? nullptr : content.data() + content.size());
    ImGui::PopStyleColor();
}

void mono_text(std::string_view content, ImU32 colour) {
    const Using mono(Face::Mono);
    text(content, colour);
}

void wrapped_text(std::string_view content, ImU32 colour) {
    const bool in_menu = (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_Popup) != 0;
    const float width = in_menu ? menu_text_width() : ImGui::GetContentRegionAvail().x;
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    text(content.size() > kMaxProseBytes ? std::string(content)
                                         : broken_at_spaces(content, width - 1),
         colour);
    ImGui::PopTextWrapPos();
}

void paragraph(const std::string& name, const std::string& content, ImU32 colour, Role role) {
    wrapped_text(content, colour);
    probe(name, content, {role});
}

void heading(const std::string& content, Face face) {
    const Using bold(face);
    paragraph("heading/" + content, content, 0, Role::Heading);
}

void right_aligned_text(std::string_view content, ImU32 colour) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(0.0F, ImGui::GetContentRegionAvail().x - width_of(content)));
    text(content, colour);
}

void show_tooltip(std::string_view content) {
    if (!content.empty() && ImGui::BeginTooltip()) {
        {
            const Using regular(Face::Regular);
            ImGui::PushTextWrapPos(menu_text_width());
            text(content);
            ImGui::PopTextWrapPos();
        }
        ImGui::EndTooltip();
    }
}

void tooltip(std::string_view content) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive()) {
        show_tooltip(content);
    }
}

float menu_text_width() {
    return std::min(ems(25), ImGui::GetIO().DisplaySize.x - ems(3));
}

void same_line_if_room(float width) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width) {
        ImGui::NewLine();
    }
}

void swatch(const Key& key) {
    ImGui::BeginGroup();
    const float side = ems(kSwatchEms);
    const float left = ImGui::GetCursorScreenPos().x;
    ImGui::Dummy({side, 1});
    ImGui::SameLine(0, ems(0.3F));
    text(key.label);
    const float top =
        std::round(ImGui::GetItemRectMin().y + (ImGui::GetTextLineHeight() - side) / 2);
    ImGui::GetWindowDrawList()->AddRectFilled({left, top}, {left + side, top + side}, key.colour,
                                              2);
    ImGui::EndGroup();
    tooltip(key.meaning);
}

void legend(const std::vector<Key>& keys) {
    const Using small(Face::Small);
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ems(0.7F), 3});
    for (const Key& key : keys) {
        if (&key != keys.data()) {
            same_line_if_room(ems(kSwatchEms + 0.3F) + width_of(key.label));
        }
        swatch(key);
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
}

void meter(const std::string& label, unsigned used, unsigned capacity, std::string_view help) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size = {ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight() + 4};
    const float part =
        std::min(1.0F, static_cast<float>(used) / static_cast<float>(std::max(capacity, 1U)));
    const std::string words = fmt::format("{}: {} of {}", label, used, capacity);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at, {at.x + size.x, at.y + size.y}, theme().raised, 4);
    if (used != 0) {
        list.AddRectFilled(at, {at.x + size.x * part, at.y + size.y},
                           with_alpha(part < 1 ? kSky : kVermilion, 140), 4);
    }
    list.AddText({at.x + 6, at.y + 2}, theme().text, words.c_str());
    ImGui::Dummy(size);
    probe("meter/" + label, words, {Role::Text});
    tooltip(help);
}

bool begin_table(const char* name, const std::vector<std::pair<std::string, float>>& columns,
                 ImGuiTableFlags flags) {
    if (!ImGui::BeginTable(name, static_cast<int>(columns.size()), ImGuiTableFlags_RowBg | flags)) {
        return false;
    }
    for (const auto& [label, width] : columns) {
        ImGui::TableSetupColumn(
            label.c_str(),
            width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
            ems(width));
    }
    ImGui::TableSetupScrollFreeze(0, (flags & ImGuiTableFlags_ScrollY) != 0 ? 1 : 0);
    for (const auto& column : columns) {
        ImGui::TableNextColumn();
        wrapped_text(column.first, theme().muted);
    }
    return true;
}

}  // namespace warpscope::gui
