#include "app/app.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <nlohmann/json.hpp>

#include "panels/launch_panel.h"
#include "panels/results_panel.h"
#include "panels/warp_panel.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

/// Narrower than this, the panels stack instead of standing side by side.
constexpr float kWideEms = 56;

void build_layout(ImGuiID root, ImVec2 size) {
    ImGui::DockBuilderAddNode(root, ImGuiDockNodeFlags_DockSpace);
    ImGui::DockBuilderSetNodeSize(root, size);
    const auto split = [](ImGuiID& node, ImGuiDir side, float share) {
        return ImGui::DockBuilderSplitNode(node, side, share, nullptr, &node);
    };
    const bool wide = size.x >= ems(kWideEms);
    ImGuiID timeline = root;
    ImGuiID results = wide ? split(timeline, ImGuiDir_Right, std::min(0.36F, ems(23) / size.x)) : 0;
    ImGuiID warp = split(timeline, ImGuiDir_Down, wide ? 0.43F : 0.5F);
    const ImGuiID code = wide ? split(warp, ImGuiDir_Right, 0.5F) : warp;
    results = wide ? results : warp;
    ImGui::DockBuilderDockWindow("Timeline", timeline);
    ImGui::DockBuilderDockWindow("Source", timeline);
    ImGui::DockBuilderDockWindow("Warp", warp);
    ImGui::DockBuilderDockWindow("Code", code);
    ImGui::DockBuilderDockWindow("Results", results);
    ImGui::DockBuilderDockWindow("Settings", results);
    ImGui::DockBuilderDockWindow("Launch", results);
    ImGui::DockBuilderFinish(root);
}

template <class Draw>
void panel(const char* title, ImGuiWindowFlags flags, Draw draw) {
    const bool visible = ImGui::Begin(title, nullptr, flags | ImGuiWindowFlags_NoFocusOnAppearing);
    const ImRect tab = ImGui::GetCurrentWindow()->DockTabItemRect;
    probed_widgets()[std::string("tab/") + title] = {tab.Min, tab.Max, ""};
    if (visible) {
        draw();
    }
    ImGui::End();
}

}  // namespace

void App::draw_frame() {
    const ImGuiViewport* viewport = ImGui::GetMainViewport();
    ImGui::SetNextWindowPos(viewport->Pos);
    ImGui::SetNextWindowSize(viewport->Size);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, kBackground);
    ImGui::Begin("Warpscope", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoDocking | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleColor();
    toolbar_.draw(model_);
    const ImGuiID root = ImGui::GetID("panels");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    if (ImGui::DockBuilderGetNode(root) == nullptr) {
        build_layout(root, {std::max(room.x, 1.0F), std::max(room.y, 1.0F)});
    }
    ImGui::DockSpace(root);
    ImGui::End();
}

void App::draw() {
    probed_widgets().clear();
    handle_shortcuts(model_);
    draw_frame();
    panel("Timeline", ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
          [this] { timeline_.draw(model_); });
    panel("Warp", 0, [this] { draw_warp_panel(model_); });
    panel("Code", ImGuiWindowFlags_HorizontalScrollbar, [this] { code_.draw(model_); });
    panel("Results", 0, [this] { draw_results_panel(model_); });
    panel("Settings", 0, [this] { settings_.draw(model_); });
    panel("Launch", 0, [this] { draw_launch_panel(model_); });
    if (has_editor_) {
        panel("Source", 0, [this] { source_.draw(model_); });
    }
    // The form is brought forward when a file first needs it.
    if (const bool has_form = !model_.setup().program.form.kernels.empty();
        std::exchange(had_form_, has_form) != has_form && has_form) {
        ImGui::SetWindowFocus("Launch");
    }
}

std::string widget_report() {
    nlohmann::json report = nlohmann::json::object();
    for (const auto& [name, widget] : probed_widgets()) {
        nlohmann::json& entry = report[name];
        entry["x"] = widget.min.x;
        entry["y"] = widget.min.y;
        entry["width"] = widget.max.x - widget.min.x;
        entry["height"] = widget.max.y - widget.min.y;
        entry["text"] = widget.text;
    }
    return report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace warpscope::gui
