#include "widgets/probe.h"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

namespace warpscope::gui {
namespace {

struct Requests {
    std::map<std::string, std::string> activations;
    std::string revealed;
};

Requests waiting;
Requests current;

bool is_disabled() {
    return (ImGui::GetItemFlags() & ImGuiItemFlags_Disabled) != 0;
}

nlohmann::ordered_json entry_for(ImVec2 min, ImVec2 max) {
    nlohmann::ordered_json entry;
    entry["x"] = min.x;
    entry["y"] = min.y;
    entry["width"] = max.x - min.x;
    entry["height"] = max.y - min.y;
    return entry;
}

}  // namespace

std::vector<ProbedWidget>& probed_widgets() {
    static std::vector<ProbedWidget> widgets;
    return widgets;
}

void probe(const std::string& name, std::string text, Meaning meaning) {
    if (name == current.revealed) {
        ImGui::ScrollToItem(ImGuiScrollFlags_KeepVisibleEdgeY);
    }
    probed_widgets().push_back({name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                std::move(text), std::move(meaning), ImGui::IsItemVisible(),
                                is_disabled(), ImGui::IsItemActive()});
}

void probe_area(const std::string& name, ImVec2 min, ImVec2 max, std::string text,
                Meaning meaning) {
    if (name == current.revealed) {
        ImGui::ScrollToRect(ImGui::GetCurrentWindow(), {min, max},
                            ImGuiScrollFlags_KeepVisibleEdgeY);
    }
    probed_widgets().push_back(
        {name, min, max, std::move(text), std::move(meaning), ImGui::IsRectVisible(min, max)});
}

void activate(std::string name, std::string value) {
    waiting.activations[std::move(name)] = std::move(value);
}

std::optional<std::string> take_activation(const std::string& name) {
    const auto request = current.activations.extract(name);
    return request && !is_disabled() ? std::optional(request.mapped()) : std::nullopt;
}

bool has_activations() {
    return std::ranges::any_of(current.activations,
                               [](const auto& request) { return request.first != kLeaveField; });
}

void reveal(std::string name) {
    waiting.revealed = std::move(name);
}

void begin_probing() {
    probed_widgets().clear();
    current = std::exchange(waiting, {});
}

std::string widget_report() {
    constexpr std::array<const char*, 11> kRoles = {"",       "button", "toggle", "check",
                                                    "select", "field",  "slider", "heading",
                                                    "text",   "status", "alert"};
    auto report = nlohmann::ordered_json::array();
    for (const ProbedWidget& widget : probed_widgets()) {
        auto entry = entry_for(widget.min, widget.max);
        entry["name"] = widget.name;
        entry["text"] = widget.text;
        entry["role"] = kRoles[static_cast<std::size_t>(widget.meaning.role)];
        entry["label"] = widget.meaning.label;
        entry["options"] = widget.meaning.options;
        entry["visible"] = widget.visible;
        entry["disabled"] = widget.disabled;
        entry["active"] = widget.active;
        report.push_back(std::move(entry));
    }
    for (int index = 0; GImGui != nullptr && index < GImGui->Windows.Size; ++index) {
        const ImGuiWindow& window = *GImGui->Windows[index];
        if (window.Active && !window.Hidden &&
            (window.Flags & (ImGuiWindowFlags_Popup | ImGuiWindowFlags_Tooltip)) != 0) {
            auto entry = entry_for(window.Pos, window.Rect().Max);
            entry["name"] = "floating";
            entry["role"] = "";
            entry["visible"] = true;
            report.push_back(std::move(entry));
        }
    }
    return report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace warpscope::gui
