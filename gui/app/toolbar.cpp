#include "app/toolbar.h"

#include <fmt/core.h>

#include "app/notices.h"
#include "support/paths.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

/// The built-in choices, and an opened file that is in use.
std::vector<Choice> with_current(std::vector<Choice> choices, const std::string& current) {
    if (current.find(':') != std::string::npos && !names_a_file(current)) {
        choices.push_back({current, ""});
    } else if (names_a_file(current)) {
        choices.push_back({current, current.starts_with(kLessonFolder)
                                        ? "From a lesson or an exercise"
                                        : "Your file"});
    }
    return choices;
}

/// Edited programs stay in the list, so that choosing something else loses none.
std::vector<Choice> inputs_of(const Model& model) {
    std::vector<Choice> choices = with_current({}, model.input_as_edited());
    for (const auto& file : model.setup().files) {
        if ((has_extension(file.first, ".cu") || has_extension(file.first, ".wscap")) &&
            file.first != model.input_as_edited()) {
            choices.push_back({file.first, "Your file"});
        }
    }
    for (const Choice& example : model.catalogue().examples) {
        choices.push_back({example.name, example.summary + "."});
    }
    return choices;
}

bool draw_exports(const Ui& ui) {
    using Format = protocol::Export::Format;
    Model& model = ui.model();
    bool done = false;
    const auto item = [&](const char* label, const char* name, const char* help, bool possible) {
        ImGui::BeginDisabled(!possible);
        const bool pressed = button(label, name, help, ems(12));
        ImGui::EndDisabled();
        done = done || pressed;
        return pressed;
    };
    if (item("Lines as CSV", "export/csv", "A row for each source line of each launch",
             model.run_ended())) {
        model.export_run(Format::Csv, 0);
    }
    if (item("Result as JSON", "export/json", "As warpscope run --json prints it",
             !model.explored().result.empty())) {
        ui.platform.said = ui.platform.save("warpscope-result.json", model.explored().result);
    }
    if (item("Picture as PNG", "export/png", "The views as they are now",
             ui.platform.save_picture != nullptr)) {
        ui.platform.save_picture();
    }
    if (item("Trace for Perfetto", "export/trace",
             "The streams, and the selected SM's warps from the timeline's left edge on",
             model.run_ended())) {
        model.export_run(Format::Trace, ui.workspace.timeline_start);
    }
    return done;
}

void draw_keys() {
    constexpr std::array<std::pair<const char*, const char*>, 10> kKeys = {
        {{"Space", "Play or pause"},
         {"Left, Right", "One cycle; ten with Shift"},
         {"Comma, Full stop", "One instruction of the selected warp"},
         {"N", "The next break; the previous with Shift"},
         {"Home, End", "The start, or the last cycle"},
         {"Up, Down", "Another warp"},
         {"[ and ]", "Slower and faster"},
         {"1 to 9", "A layout"},
         {"Ctrl+Enter", "Run the source"},
         {"F9", "Break on the caret's line"}}};
    const Using small(Face::Small);
    for (const auto& [key, action] : kKeys) {
        text(key, theme().highlight);
        ImGui::SameLine(ems(7.2F));
        text(action);
        probe(std::string("key/") + key, action, {Role::Text, key});
    }
}

bool draw_changes(Model& model) {
    for (const auto& [key, value] : model.setup().settings) {
        const std::vector<SettingInfo>& own = model.preset().settings;
        const auto preset = std::ranges::find(own, to_lower(key), &SettingInfo::key);
        const std::string words = printable(fmt::format(
            "{} = {}{}", key, value, preset == own.end() ? "" : ", in place of " + preset->value));
        paragraph("changed/" + key, words);
    }
    if (!button("Reset", "reset_changes", "Go back to the GPU's own values")) {
        return false;
    }
    protocol::Load setup = model.setup();
    setup.settings.clear();
    model.reload(std::move(setup));
    return true;
}

std::string status_of(const Model& model) {
    const protocol::Explored& explored = model.explored();
    if (!model.error().empty()) {
        return model.loaded() ? "Stopped at cycle " + with_commas(explored.cycles) : "Not running";
    }
    if (explored.cancelled) {
        return "Cancelled at cycle " + with_commas(explored.cycles);
    }
    if (model.run_ended()) {
        return model.setup().program.functional
                   ? "The functional run has finished"
                   : (explored.estimated ? "Estimated by sampling: " : "The whole run takes ") +
                         counted(explored.cycles, "cycle");
    }
    return model.loaded() ? "Simulating ahead" : "Loading";
}

void draw_error(const Ui& ui) {
    Model& model = ui.model();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().error_background);
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y / 4});
    if (ImGui::BeginChild("message", {0, 0},
                          ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_AutoResizeY)) {
        const std::vector<protocol::Problem> problems = model.problems();
        if (const auto error =
                std::ranges::find(problems, Severity::Error, &protocol::Problem::level);
            error != problems.end()) {
            line_button(ui, "error_line", error->where);
        }
        if (model.loaded() && button("Go to where it stopped", "go_to_fault", "")) {
            model.jump(model.explored().cycles);
        } else if (!model.loaded() && model.problems().empty() &&
                   button("Try again", "retry", "Start the run afresh")) {
            model.reload(model.setup());
        }
        const Using mono(Face::Mono);
        paragraph("message", model.error(), 0, Role::Alert);
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

}  // namespace

void draw_choices(const Ui& ui, bool plays) {
    Model& model = ui.model();
    const protocol::Catalogue& catalogue = ui.workspace.catalogue();
    const protocol::Load& setup = model.setup();
    const auto changed = [&setup](std::string protocol::Load::*member, const std::string& value) {
        protocol::Load next = setup;
        next.*member = value;
        return next;
    };
    if (const auto input = choose_from_gallery("##Kernel", "input", model.input_as_edited(),
                                               inputs_of(model), ems(7.5F))) {
        model.choose_input(*input);
    }
    same_line_if_room(ems(7.5F));
    if (const auto gpu =
            choose("GPU", "gpu", setup.gpu, with_current(catalogue.gpus, setup.gpu), ems(5.3F))) {
        model.gpu_is_chosen = true;
        model.load(changed(&protocol::Load::gpu, *gpu));
    }
    if (!setup.settings.empty()) {
        menu(fmt::format("{} changed", setup.settings.size()), "changed_settings",
             "Settings that differ from this GPU's own", [&] { return draw_changes(model); },
             {.colour = theme().warning});
    }
    if (ui.workspace.is_first_screen() ||
        (!plays && setup.scheduler == Model::default_setup().scheduler)) {
        return;
    }
    std::vector<Choice> schedulers = catalogue.schedulers;
    if (setup.scheduler.find(':') != std::string::npos) {
        schedulers.push_back({setup.scheduler, "Your expression"});
    }
    same_line_if_room(ems(5));
    const bool has_room = ImGui::GetContentRegionAvail().x > ems(19);
    if (const auto scheduler = choose(has_room ? "Scheduler" : "##Scheduler", "scheduler",
                                      setup.scheduler, schedulers, ems(5))) {
        model.reload(changed(&protocol::Load::scheduler, *scheduler));
    }
}

void draw_primary_button(const Ui& ui, bool plays) {
    constexpr float kWidth = ems(4.3F);
    Model& model = ui.model();
    if (!plays || model.edited()) {
        if (primary_button("Run", "run_source", "Compile and run (Ctrl+Enter)", kWidth)) {
            model.run_source();
        }
        return;
    }
    ImGui::BeginDisabled(!model.loaded());
    if (primary_button(model.playing() ? "Pause" : "Play", "play", "Space", kWidth)) {
        model.toggle_play();
    }
    ImGui::EndDisabled();
}

void draw_more(const Ui& ui, const std::string& label) {
    if (ui.platform.is_desktop()) {
        open_button(ui, "Open…", "open",
                    "CUDA C, a workload or a GPU. You can also drop one on the window");
        if (!ui.workspace.is_first_screen() &&
            next_button("Reload", "reload", "Read the files again")) {
            ui.model().reload(ui.model().setup());
        }
    }
    menu(label, "more", "Exports, the theme and the keys", [&] {
        const bool switches =
            button(is_dark() ? "Light theme" : "Dark theme", "theme", "", ems(12));
        if (switches) {
            apply_theme(!is_dark());
        }
        text("Export", theme().muted);
        const bool exports = draw_exports(ui);
        text("Keys", theme().muted);
        draw_keys();
        return switches || exports;
    });
}

void draw_status_line(const Ui& ui, const std::string& hint) {
    const Model& model = ui.model();
    const Using small(Face::Small);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {7, 3});
    const std::string status = status_of(model);
    const std::string notice =
        model.searching() && !model.playing() ? "Searching…" : model.notice();
    // A notice has room of its own, so that the panels keep their size when one comes.
    const float notice_room = ems(22);
    draw_check_status(ui);
    same_line_if_room(width_of(status));
    paragraph("status", status, 0, Role::Status);
    if (!hint.empty()) {
        same_line_if_room(width_of(hint) + ems(1));
        paragraph("hint", hint, theme().muted);
    }
    same_line_if_room(notice_room);
    wrapped_text(notice.empty() ? " " : notice, theme().warning);
    // In play they come too fast to be read out.
    probe("notice", notice, {model.playing() ? Role::Text : Role::Status});
    ImGui::PopStyleVar();
}

void draw_runs(const Ui& ui) {
    Workspace& workspace = ui.workspace;
    if (workspace.runs().size() == 1) {
        return;
    }
    ImGui::AlignTextToFramePadding();
    text("Showing", theme().muted);
    for (std::size_t index = 0; index < workspace.runs().size(); ++index) {
        same_line_if_room(button_width(workspace.label(index)));
        if (tab(workspace.label(index), fmt::format("run/{}", index), index == workspace.focus(),
                "The views and the choices above are of this run")) {
            workspace.set_focus(index);
        }
    }
}

void draw_message(const Ui& ui) {
    Model& model = ui.model();
    if (!model.error().empty()) {
        draw_error(ui);
    }
    if (!ui.platform.said.empty()) {
        const std::string said = ui.platform.said;
        if (button("Dismiss", "dismiss", "")) {
            ui.platform.said.clear();
        }
        ImGui::SameLine();
        paragraph("said", said, theme().warning, Role::Alert);
    }
}

}  // namespace warpscope::gui
