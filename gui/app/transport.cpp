// Moving the cursor, by the buttons and by the keyboard.
#include <fmt/core.h>

#include "app/toolbar.h"
#include "model/layouts.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr std::int64_t kLongStep = 10;
constexpr double kSlowest = 1;
constexpr double kFastest = Model::kFastest;
/// Narrower than this, only the first buttons are shown.
constexpr float kRoomyEms = 62;

void toggle_play(Model& model) {
    if (model.playing()) {
        model.pause();
    } else {
        model.play();
    }
}

void step_instruction(Model& model, Direction direction) {
    model.find(direction, WarpEvent::kIssued, true);
}

bool draw_breaks(Model& model) {
    Breaks& breaks = model.breaks;
    text("Stop when a warp of the selected SM:", theme().muted);
    for (const auto& [flag, name, label] :
         {std::tuple(WarpEvent::kDivergence, "divergence", "diverges"),
          {WarpEvent::kMiss, "miss", "misses in the L1"},
          {WarpEvent::kConflict, "conflict", "meets a bank conflict"}}) {
        bool wanted = (breaks.events & flag) != 0;
        breaks.events ^= checkbox(label, std::string("break/") + name, wanted, "") ? flag : 0;
    }
    for (const Breakpoint& line : std::set(breaks.lines)) {
        bool wanted = true;
        if (checkbox(fmt::format("reaches line {} of {}", line.line, line.file),
                     fmt::format("break/{}:{}", line.file, line.line), wanted, "")) {
            breaks.lines.erase(line);
        }
    }
    text("Click a line's number to add it.", theme().muted);
    checkbox("Only the selected warp", "break/selected", breaks.selected_warp_only, "");
    ImGui::BeginDisabled(!breaks.any());
    const bool back = button("Previous break", "previous_break", "Shift+N");
    const bool go = next_button("Next break", "next_break", "N") || back;
    ImGui::EndDisabled();
    if (go) {
        model.find_break(back ? Direction::Back : Direction::Forwards);
    }
    return go;
}

void draw_buttons(Model& model, bool roomy) {
    if (primary_button(model.playing() ? "Pause" : "Play", "play", "Space",
                       ems(roomy ? 5.5F : 4))) {
        toggle_play(model);
    }
    if (next_button("Start", "start", "Go to cycle 0 (Home)")) {
        model.jump(0);
    }
    ImGui::PushButtonRepeat(true);
    if (roomy && next_button("‹ Instruction", "back_instruction",
                             "To the selected warp's previous instruction (comma)")) {
        step_instruction(model, Direction::Back);
    }
    if (next_button("‹ Cycle", "back", "One cycle back (Left; with Shift, ten)")) {
        model.step(-1);
    }
    if (next_button("Cycle ›", "step", "One cycle forwards (Right; with Shift, ten)")) {
        model.step(1);
    }
    if (roomy && next_button("Instruction ›", "step_instruction",
                             "To the selected warp's next instruction (full stop)")) {
        step_instruction(model, Direction::Forwards);
    }
    ImGui::PopButtonRepeat();
    if (next_button("End", "end", "Go to the last cycle simulated (End)")) {
        model.jump(model.last_cycle());
    }
    menu(model.breaks.any() ? "Breaks: on" : "Breaks…", "breaks", "Stop at a line or an event",
         [&] { return draw_breaks(model); });
}

void draw_sliders(Model& model) {
    same_line_if_room(ems(8));
    ImGui::SetNextItemWidth(ems(8));
    ImGui::SliderScalar("##speed", ImGuiDataType_Double, &model.speed, &kSlowest, &kFastest,
                        "%.0f cycles/s",
                        ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    if (const std::optional<std::string> typed = take_activation("speed")) {
        model.speed = std::clamp<double>(parse_integer<std::uint32_t>(*typed).value_or(1), kSlowest,
                                         kFastest);
    }
    probe("speed", fmt::format("{:.0f}", model.speed),
          {Role::Field, "Speed of play, in cycles a second"});
    tooltip("The speed of play");

    same_line_if_room(ems(9));
    ImGui::SetNextItemWidth(-1);
    ImU64 cycle = model.cursor();
    const ImU64 first = 0;
    const ImU64 last = model.last_cycle();
    const std::string format = "Cycle " + with_commas(cycle) + "##%llu";
    if (ImGui::SliderScalar("##cycle", ImGuiDataType_U64, &cycle, &first, &last, format.c_str(),
                            ImGuiSliderFlags_AlwaysClamp)) {
        model.jump(cycle);
    }
    if (const std::optional<std::string> typed = take_activation("cycle")) {
        model.jump(parse_integer<Cycle>(*typed).value_or(0));
    }
    probe("cycle", std::to_string(model.view().cycle),
          {Role::Slider, "Cycle", {"0", std::to_string(last)}});
    tooltip("Drag to move through the run, or Ctrl+click to type a cycle");
}

}  // namespace

void draw_transport(const Ui& ui) {
    ImGui::BeginDisabled(!ui.model().loaded());
    draw_buttons(ui.model(), ImGui::GetContentRegionAvail().x >= ems(kRoomyEms));
    draw_sliders(ui.model());
    ImGui::EndDisabled();
}

void handle_shortcuts(const Ui& ui) {
    Model& model = ui.model();
    const ImGuiIO& io = ImGui::GetIO();
    const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key); };
    if (io.KeyCtrl && pressed(ImGuiKey_Enter)) {
        model.run_source();
    } else if (pressed(ImGuiKey_F9) && ui.workspace.line().line != 0) {
        ui.workspace.toggle_breakpoint(ui.workspace.line().line);
    }
    if (io.WantTextInput || io.KeyCtrl || io.KeySuper || io.KeyAlt) {
        return;
    }
    for (std::size_t index = 0; index < layouts().size() && !ui.platform.embedded; ++index) {
        if (pressed(static_cast<ImGuiKey>(ImGuiKey_1 + index))) {
            ui.workspace.show(layouts()[index].key);
        }
    }
    const std::int64_t step = io.KeyShift ? kLongStep : 1;
    if (!model.loaded()) {
        return;
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Space, false)) {
        toggle_play(model);
    } else if (pressed(ImGuiKey_RightArrow) || pressed(ImGuiKey_LeftArrow)) {
        model.step(pressed(ImGuiKey_RightArrow) ? step : -step);
    } else if (pressed(ImGuiKey_Period) || pressed(ImGuiKey_Comma)) {
        step_instruction(model, pressed(ImGuiKey_Period) ? Direction::Forwards : Direction::Back);
    } else if (pressed(ImGuiKey_N) && model.breaks.any()) {
        model.find_break(io.KeyShift ? Direction::Back : Direction::Forwards);
    } else if (pressed(ImGuiKey_Home) || pressed(ImGuiKey_End)) {
        model.jump(pressed(ImGuiKey_Home) ? 0 : model.last_cycle());
    } else if (pressed(ImGuiKey_DownArrow) && model.slot() + 1 < model.loaded()->warp_slots) {
        model.select_slot(model.slot() + 1);
    } else if (pressed(ImGuiKey_UpArrow) && model.slot() > 0) {
        model.select_slot(model.slot() - 1);
    } else if (pressed(ImGuiKey_LeftBracket) || pressed(ImGuiKey_RightBracket)) {
        model.speed =
            std::clamp(model.speed * (pressed(ImGuiKey_LeftBracket) ? 0.5 : 2), kSlowest, kFastest);
    }
}

}  // namespace warpscope::gui
