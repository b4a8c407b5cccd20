// Moving the cursor, by the buttons and by the keyboard.
#include <fmt/core.h>

#include "app/toolbar.h"
#include "model/layouts.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr std::int64_t kLongStep = 10;
constexpr double kSlowest = 1;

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
    wrapped_text("Click a line's number to add it.", theme().muted);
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

bool draw_speed(Model& model) {
    double speed = model.speed();
    text(fmt::format("Play {} a second", counted(static_cast<Count>(speed), "cycle")));
    ImGui::SetNextItemWidth(ems(15));
    if (ImGui::SliderScalar("##speed", ImGuiDataType_Double, &speed, &kSlowest, &Model::kFastest,
                            "",
                            ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput |
                                ImGuiSliderFlags_NoRoundToFormat)) {
        model.set_speed(std::round(speed));
    }
    ImGui::SetNextItemWidth(ems(6));
    if (const std::optional<std::string> typed = edit_text(
            "speed", "Speed of play, in cycles a second", fmt::format("{:.0f}", model.speed()))) {
        model.set_speed(parse_double(trim(*typed)).value_or(model.speed()));
    }
    ImGui::SameLine();
    text("or use [ and ]", theme().muted);
    return false;
}

std::string in_short(double speed) {
    return speed < 1000 ? fmt::format("{:.0f}/s", speed) : fmt::format("{:.0f}k/s", speed / 1000);
}

/// The number is typed, or the handle dragged. The handle leaves out the copies at both ends.
void draw_cursor(Model& model) {
    const float field =
        width_of(with_commas(std::max<Cycle>(model.last_cycle(), 9999))) + ems(1.4F);
    same_line_if_room(field + ems(12));
    ImGui::SetNextItemWidth(field);
    if (std::optional<std::string> typed =
            edit_text("cycle_number", "Go to cycle", with_commas(model.cursor()))) {
        std::erase(*typed, ',');
        model.jump(parse_integer<Cycle>(trim(*typed)).value_or(model.cursor()));
    }
    tooltip("The cycle. Type another to go there");
    ImGui::SameLine();
    if (button("Start", "start", "Go to cycle 0 (Home)")) {
        model.jump(0);
    }
    ImGui::SameLine(0, 3);
    ImGui::SetNextItemWidth(-button_width("End") - 3);
    const auto [first, end] = model.kernel_span();
    const ImU64 least = first;
    const ImU64 most = end + model.last_cycle() - model.explored().cycles;
    ImU64 cycle = model.cursor();
    if (ImGui::SliderScalar("##cycle", ImGuiDataType_U64, &cycle, &least, &most, "",
                            ImGuiSliderFlags_NoInput)) {
        model.jump(cycle);
    }
    if (const std::optional<std::string> typed = take_activation("cycle")) {
        model.jump(parse_integer<Cycle>(*typed).value_or(0));
    }
    probe("cycle", std::to_string(model.view().cycle),
          {Role::Slider, "Cycle", {"0", std::to_string(model.last_cycle())}});
    tooltip("Drag to move through the kernels");
    ImGui::SameLine(0, 3);
    if (button("End", "end", "Go to the last cycle simulated (End)")) {
        model.jump(model.last_cycle());
    }
}

}  // namespace

void draw_transport(const Ui& ui, bool follows) {
    Model& model = ui.model();
    ImGui::BeginDisabled(!model.loaded());
    if (const int step = stepper("Cycle", "back", "step", "One cycle back (Left; with Shift, ten)",
                                 "One cycle forwards (Right; with Shift, ten)", follows);
        step != 0) {
        model.step(step);
    }
    if (const int step = stepper("Instruction", "back_instruction", "step_instruction",
                                 "To the selected warp's previous instruction (comma)",
                                 "To the selected warp's next instruction (full stop)");
        step != 0) {
        step_instruction(model, step < 0 ? Direction::Back : Direction::Forwards);
    }
    menu(in_short(model.speed()), "speed_menu", "The speed of play, in cycles a second",
         [&] { return draw_speed(model); }, {.width = ems(3.6F)});
    menu(model.breaks.any() ? "Breaks: on" : "Breaks…", "breaks", "Stop at a line or an event",
         [&] { return draw_breaks(model); });
    draw_cursor(model);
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
        model.toggle_play();
    } else if (pressed(ImGuiKey_RightArrow) || pressed(ImGuiKey_LeftArrow)) {
        model.step(pressed(ImGuiKey_RightArrow) ? step : -step);
    } else if (pressed(ImGuiKey_Period) || pressed(ImGuiKey_Comma)) {
        step_instruction(model, pressed(ImGuiKey_Period) ? Direction::Forwards : Direction::Back);
    } else if (pressed(ImGuiKey_N) && model.breaks.any()) {
        model.find_break(io.KeyShift ? Direction::Back : Direction::Forwards);
    } else if (pressed(ImGuiKey_Home) || pressed(ImGuiKey_End)) {
        model.jump(pressed(ImGuiKey_Home) ? 0 : model.last_cycle());
    } else if (pressed(ImGuiKey_DownArrow) || pressed(ImGuiKey_UpArrow)) {
        model.select_neighbour(pressed(ImGuiKey_UpArrow) ? Direction::Back : Direction::Forwards);
    } else if (pressed(ImGuiKey_LeftBracket) || pressed(ImGuiKey_RightBracket)) {
        model.set_speed(std::round(model.speed() * (pressed(ImGuiKey_LeftBracket) ? 0.5 : 2)));
    }
}

}  // namespace warpscope::gui
