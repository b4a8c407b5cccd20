#include "widgets/widgets.h"

#include <algorithm>

#include "base/text.h"

namespace warpscope::gui {
namespace {

constexpr float kSwatchEms = 0.7F;

float width_of(std::string_view text) {
    return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

int resize_string(ImGuiInputTextCallbackData* data) {
    auto& value = *static_cast<std::string*>(data->UserData);
    value.resize(static_cast<std::size_t>(data->BufTextLen));
    data->Buf = value.data();
    return 0;
}

}  // namespace

float ems(float count) {
    return count * ImGui::GetFontSize();
}

void text(std::string_view content, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(content.data(), content.data() + content.size());
    ImGui::PopStyleColor();
}

void wrapped_text(std::string_view content, ImU32 colour) {
    ImGui::PushTextWrapPos(0);
    text(content, colour);
    ImGui::PopTextWrapPos();
}

void right_aligned_text(std::string_view content, ImU32 colour) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(0.0F, ImGui::GetContentRegionAvail().x - width_of(content)));
    text(content, colour);
}

void tooltip(std::string_view content) {
    if (!content.empty() && ImGui::IsItemHovered() && !ImGui::IsItemActive() &&
        ImGui::BeginTooltip()) {
        ImGui::PushTextWrapPos(ems(24));
        text(content);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

void same_line_if_room(float width) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width) {
        ImGui::NewLine();
    }
}

float swatch_width(std::string_view label) {
    return ems(kSwatchEms + 0.8F) + width_of(label);
}

void swatch(ImU32 colour, std::string_view label) {
    ImGui::BeginGroup();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float side = ems(kSwatchEms);
    const float top = at.y + (ImGui::GetTextLineHeight() - side) / 2;
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, top}, {at.x + side, top + side}, colour, 2);
    ImGui::Dummy({side, ImGui::GetTextLineHeight()});
    ImGui::SameLine(0, ems(0.3F));
    text(label);
    ImGui::SameLine(0, 0);
    ImGui::Dummy({ems(0.3F), 0});
    ImGui::EndGroup();
}

bool button(const char* label, const std::string& name, std::string_view help, float width) {
    ImGui::PushID(name.c_str());
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopID();
    probe(name, label);
    tooltip(help);
    return pressed;
}

std::optional<std::string> choose(const char* label, const std::string& name,
                                  const std::string& current, const std::vector<Choice>& choices,
                                  float width) {
    if (*label != '\0') {
        ImGui::AlignTextToFramePadding();
        text(label, kMuted);
        ImGui::SameLine();
    }
    ImGui::SetNextItemWidth(width);
    const std::string shown = printable(file_name(current));
    if (!ImGui::BeginCombo(("##" + name).c_str(), shown.c_str(), ImGuiComboFlags_HeightLarge)) {
        probe(name, shown);
        return std::nullopt;
    }
    float names_width = 0;
    for (const Choice& choice : choices) {
        names_width = std::max(names_width, width_of(choice.name));
    }
    std::optional<std::string> chosen;
    for (const Choice& choice : choices) {
        if (ImGui::Selectable(choice.name.c_str(), choice.name == current)) {
            chosen = choice.name;
        }
        probe(name + "/" + choice.name);
        if (!choice.summary.empty()) {
            ImGui::SameLine(names_width + ems(2));
            text(choice.summary, kMuted);
        }
    }
    ImGui::EndCombo();
    return chosen;
}

bool live_text(const std::string& name, const char* hint, std::string& value) {
    ImGui::InputTextWithHint(("##" + name).c_str(), hint, value.data(), value.capacity() + 1,
                             ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_AutoSelectAll,
                             resize_string, &value);
    probe(name, value);
    return ImGui::IsItemDeactivated() &&
           (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter));
}

std::optional<std::string> edit_text(const std::string& name, const std::string& current) {
    // ImGui keeps the text of the field in use, and writes it back on the frame that it is left.
    std::string value = current;
    live_text(name, "", value);
    return ImGui::IsItemDeactivatedAfterEdit() && value != current ? std::optional(value)
                                                                   : std::nullopt;
}

}  // namespace warpscope::gui
