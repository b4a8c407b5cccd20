#include "panels/settings_panel.h"

#include <fmt/core.h>

#include "base/text.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

constexpr float kFieldEms = 7.5F;

std::optional<std::string> draw_field(const SettingInfo& setting, const std::string& value) {
    const std::string name = "setting/" + setting.key;
    if (setting.kind == SettingInfo::Kind::Integer) {
        ImGui::SetNextItemWidth(ems(kFieldEms));
        return edit_text(name, value);
    }
    std::vector<Choice> choices;
    const bool is_flag = setting.kind == SettingInfo::Kind::Boolean;
    for (const std::string& choice :
         is_flag ? std::vector<std::string>{"false", "true"} : setting.choices) {
        choices.push_back({choice, ""});
    }
    return choose("", name, value, choices, ems(is_flag ? kFieldEms : kFieldEms + 2));
}

void draw_setting(Model& model, const SettingInfo& setting) {
    const auto overridden = model.setup().settings.find(setting.key);
    const bool changed = overridden != model.setup().settings.end();
    const std::string value = changed ? overridden->second : setting.value;
    const std::string help =
        fmt::format("{}\n{}\n{} {}. The preset has {}.", setting.key, setting.help, setting.range(),
                    setting.unit, setting.value);
    const std::optional<std::string> edited = draw_field(setting, value);
    ImGui::SameLine();
    text(std::string_view(setting.key).substr(setting.key.find('.') + 1),
         changed ? kWarning : kText);
    tooltip(help);
    if (edited) {
        protocol::Load setup = model.setup();
        setup.settings[setting.key] = *edited;
        if (trim(*edited) == setting.value || trim(*edited).empty()) {
            setup.settings.erase(setting.key);
        }
        model.reload(std::move(setup));
    }
}

}  // namespace

void SettingsPanel::draw(Model& model) {
    const std::size_t changes = model.setup().settings.size();
    ImGui::BeginDisabled(changes == 0);
    if (button(changes == 0 ? "Reset" : fmt::format("Reset {}", changes).c_str(), "reset_settings",
               "Go back to the preset's values")) {
        protocol::Load setup = model.setup();
        setup.settings.clear();
        model.reload(std::move(setup));
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    live_text("settings_filter", "Find a setting", filter_);

    if (ImGui::BeginChild("settings")) {
        const std::string wanted = to_lower(trim(filter_));
        std::string group;
        for (const SettingInfo& setting : model.preset().settings) {
            if (to_lower(setting.key + " " + setting.help).find(wanted) == std::string::npos) {
                continue;
            }
            if (const std::string own = setting.key.substr(0, setting.key.find('.'));
                own != group) {
                group = own;
                ImGui::SeparatorText(group.c_str());
            }
            draw_setting(model, setting);
        }
    }
    ImGui::EndChild();
}

}  // namespace warpscope::gui
