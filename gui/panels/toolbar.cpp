#include "panels/toolbar.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

constexpr std::int64_t kLongStep = 10;

/// The built-in choices, and any opened files that are in use.
std::vector<Choice> with_current(std::vector<Choice> choices, const std::string& current) {
    if (names_a_file(current)) {
        choices.push_back({current, "Your file"});
    }
    return choices;
}

/// Edited programs stay in the list, so that choosing something else loses none.
std::vector<Choice> inputs_of(const Model& model) {
    std::vector<Choice> choices = with_current(model.catalogue().examples, model.setup().input);
    for (const auto& file : model.setup().files) {
        if (has_extension(file.first, ".cu") && file.first != model.setup().input) {
            choices.push_back({file.first, "Your file"});
        }
    }
    return choices;
}

void draw_choices(Model& model) {
    const protocol::Catalogue& catalogue = model.catalogue();
    const protocol::Load& setup = model.setup();
    const auto changed = [&setup](std::string protocol::Load::*member, const std::string& value) {
        protocol::Load next = setup;
        next.*member = value;
        return next;
    };
    if (const auto input = choose("Kernel", "input", setup.input, inputs_of(model), ems(9.5F))) {
        model.load(changed(&protocol::Load::input, *input));
    }
    same_line_if_room(ems(9));
    if (const auto gpu =
            choose("GPU", "gpu", setup.gpu, with_current(catalogue.gpus, setup.gpu), ems(6.5F))) {
        model.load(changed(&protocol::Load::gpu, *gpu));
    }
    same_line_if_room(ems(11));
    if (const auto scheduler =
            choose("Scheduler", "scheduler", setup.scheduler, catalogue.schedulers, ems(6))) {
        model.reload(changed(&protocol::Load::scheduler, *scheduler));
    }
}

void draw_progress(const Model& model) {
    const protocol::Explored& explored = model.explored();
    std::string status = "Loading";
    if (!model.error().empty()) {
        status =
            model.loaded() ? "Stopped at cycle " + with_commas(explored.cycles) : "Not running";
    } else if (model.run_ended()) {
        status = "The whole run takes " + counted(explored.cycles, "cycle");
    } else if (model.loaded()) {
        status = fmt::format("Simulating ahead: cycle {}, {} of blocks",
                             with_commas(explored.cycles), percent(explored.fraction));
    }
    same_line_if_room(ImGui::CalcTextSize(status.c_str()).x);
    ImGui::AlignTextToFramePadding();
    right_aligned_text(status, kMuted);
    probe("status", status);
}

void toggle_play(Model& model) {
    if (model.playing()) {
        model.pause();
    } else {
        model.play();
    }
}

void jump(Model& model, Cycle cycle) {
    model.pause();
    model.seek(cycle);
}

void draw_buttons(Model& model) {
    ImGui::PushStyleColor(ImGuiCol_Button, kAccent);
    if (button(model.playing() ? "Pause" : "Play", "play", "Space", ems(4.5F))) {
        toggle_play(model);
    }
    ImGui::PopStyleColor();
    ImGui::SameLine();
    if (button("Start", "start", "Go to cycle 0 (Home)")) {
        jump(model, 0);
    }
    ImGui::PushButtonRepeat(true);
    ImGui::SameLine();
    if (button("Back", "back", "One cycle back (Left; with Shift, ten)")) {
        model.step(-1);
    }
    ImGui::SameLine();
    if (button("Step", "step", "One cycle forwards (Right; with Shift, ten)")) {
        model.step(1);
    }
    ImGui::PopButtonRepeat();
    ImGui::SameLine();
    if (button("End", "end", "Go to the last cycle simulated (End)")) {
        jump(model, model.explored().cycles);
    }
}

void draw_sliders(Model& model) {
    same_line_if_room(ems(10));
    ImGui::SetNextItemWidth(ems(10));
    auto speed = static_cast<float>(model.speed());
    if (ImGui::SliderFloat("##speed", &speed, 1, 100000, "%.0f cycles/s",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
        model.set_speed(speed);
    }
    probe("speed");
    tooltip("The speed of play");

    same_line_if_room(ems(14));
    ImGui::SetNextItemWidth(-1);
    ImU64 cycle = model.cursor();
    const ImU64 first = 0;
    const ImU64 last = model.explored().cycles;
    if (ImGui::SliderScalar("##cycle", ImGuiDataType_U64, &cycle, &first, &last, "Cycle %llu",
                            ImGuiSliderFlags_AlwaysClamp)) {
        jump(model, cycle);
    }
    probe("cycle", std::to_string(model.view().cycle));
    tooltip("Drag to move through the run, or Ctrl+click to type a cycle");
}

void draw_message(Model& model) {
    const float wrap = ImGui::GetContentRegionAvail().x - ems(2);
    const float needed = ImGui::CalcTextSize(model.error().c_str(), nullptr, false, wrap).y +
                         (model.loaded() ? ImGui::GetFrameHeightWithSpacing() : 0);
    const float height = std::min(needed, ImGui::GetMainViewport()->Size.y / 4) +
                         2 * ImGui::GetStyle().WindowPadding.y;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, kErrorBackground);
    if (ImGui::BeginChild("message", {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding)) {
        if (model.loaded() && button("Go to where it stopped", "go_to_fault", "")) {
            jump(model, model.explored().cycles);
        }
        wrapped_text(model.error());
        probe("message", model.error());
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

}  // namespace

void Toolbar::draw_file_buttons(Model& model) {
    same_line_if_room(ems(10));
    if (button("Open...", "open",
               "CUDA C, a workload or a GPU. You can also drop one on the window.")) {
        ImGui::OpenPopup("open");
    }
    ImGui::SameLine();
    if (button("Reload", "reload", "Read the files again")) {
        model.reload(model.setup());
    }
    if (ImGui::BeginPopup("open")) {
        if (ImGui::IsWindowAppearing()) {
            ImGui::SetKeyboardFocusHere();
        }
        ImGui::SetNextItemWidth(ems(30));
        if (live_text("path", "The path of a .cu or .toml file, then Enter", path_) &&
            !trim(path_).empty()) {
            open_path_(std::string(trim(path_)));
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
}

void Toolbar::draw(Model& model) {
    draw_choices(model);
    if (open_path_) {
        draw_file_buttons(model);
    }
    draw_progress(model);
    ImGui::BeginDisabled(!model.loaded());
    draw_buttons(model);
    draw_sliders(model);
    ImGui::EndDisabled();
    if (!model.error().empty()) {
        draw_message(model);
    }
}

void handle_shortcuts(Model& model) {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.WantTextInput || !model.loaded()) {
        return;
    }
    const std::int64_t step = io.KeyShift ? kLongStep : 1;
    if (ImGui::IsKeyPressed(ImGuiKey_Space, false)) {
        toggle_play(model);
    } else if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) {
        model.step(step);
    } else if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) {
        model.step(-step);
    } else if (ImGui::IsKeyPressed(ImGuiKey_Home)) {
        jump(model, 0);
    } else if (ImGui::IsKeyPressed(ImGuiKey_End)) {
        jump(model, model.explored().cycles);
    } else if (ImGui::IsKeyPressed(ImGuiKey_DownArrow)) {
        model.select_slot(model.slot() + 1);
    } else if (ImGui::IsKeyPressed(ImGuiKey_UpArrow) && model.slot() > 0) {
        model.select_slot(model.slot() - 1);
    }
}

}  // namespace warpscope::gui
