#include "panels/panels.h"

#include <fmt/core.h>

#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {

std::vector<Panel> make_panels() {
    using enum Panel::Needs;
    const auto sm_control = [](const Ui& ui) {
        if (!ui.workspace.is_first_screen()) {
            choose_sm(ui);
        }
    };
    return {source_panel(),
            {"output", "Output", Run, output_panel()},
            {"findings", "Findings", Run, draw_findings_panel},
            {"history", "Your runs", Nothing, history_panel()},
            {"launches", "Launches", Run, draw_launches_panel},
            {"launch", "Setup", Nothing, draw_launch_panel},
            {"results", "Results", Run, draw_results_panel},
            {"ptx", "PTX", Run, ptx_panel()},
            timeline_panel(),
            {"pipeline", "Pipeline", Timing, draw_pipeline_panel, Subject::Pipeline, sm_control},
            {"buffers", "As a table", Timing, draw_buffers_panel, Subject::Pipeline, sm_control},
            {"chip", "Chip", Timing, draw_chip_panel, Subject::Chip},
            {"traffic", "Memory chart", Timing, draw_traffic_panel},
            {"flow", "Control flow", Run, flow_panel(), Subject::Branches},
            {"warp", "Warp", Warp, draw_warp_panel, Subject::Warp},
            {"registers", "Registers", Warp, registers_panel(), Subject::Warp},
            {"values", "Contents", Run, values_panel()},
            {"access", "One access", Timing, access_panel(), Subject::Access},
            {"fragments", "Fragments", Timing, fragments_panel(), Subject::Matrices},
            {"caches", "Caches", Timing, draw_caches_panel, Subject::Caches},
            {"dram", "DRAM", Timing, dram_panel(), Subject::Dram},
            {"occupancy", "Occupancy", Run, draw_occupancy_panel},
            {"roofline", "Roofline", Timing, roofline_panel()},
            {"plots", "Stalls and bandwidth", Timing, draw_plots_panel, Subject::Chip},
            {"streams", "Streams", Timing, streams_panel()},
            {"compare", "Compare", Nothing, compare_panel(), Subject::Warps},
            {"study", "Study", Nothing, study_panel()},
            {"sweep", "Sweep", Nothing, draw_sweep_panel},
            {"settings", "Settings", Nothing, settings_panel()},
            {"lessons", "Lessons", Nothing, draw_lesson_panel},
            {"welcome", "Start here", Nothing, draw_welcome_panel}};
}

void draw_panel(const Panel& panel, const Ui& ui) {
    using enum Panel::Needs;
    Model& model = ui.model();
    const std::string name = "lacks/" + panel.key;
    if (panel.controls && (panel.needs == Nothing || model.loaded())) {
        panel.controls(ui);
    }
    ImGui::BeginChild(panel.key.c_str());
    // The views of the whole chip and of time say so in their own way.
    if (model.view().sample == protocol::View::Sample::Untimed && panel.needs >= Timing &&
        panel.subject > Subject::Warps) {
        paragraph("untimed/" + panel.key, "Sampling did not time this part of the launch.",
                  theme().muted);
    }
    if (panel.needs >= Run && !model.loaded()) {
        paragraph(name, model.error().empty() ? "Loading…" : "Nothing is running.", theme().muted);
    } else if (panel.needs >= Timing && model.setup().program.functional) {
        paragraph(name, "A functional run has no cycles. Switch that off in the Setup panel.",
                  theme().muted);
    } else if (panel.needs == Warp && model.warp(model.slot()) == nullptr) {
        paragraph(name, fmt::format("SM {} holds no warp in this cycle.", model.sm()),
                  theme().muted);
        if (button("Go to a warp that issues", "find_warp/" + panel.key, "")) {
            model.find(model.run_ended() && model.cursor() * 2 > model.explored().cycles
                           ? Direction::Back
                           : Direction::Forwards,
                       WarpEvent::kIssued, false);
        }
    } else {
        panel.draw(ui);
    }
    ImGui::EndChild();
}

void choose_sm(const Ui& ui) {
    same_line_if_room(ems(5.5F));
    if (const auto sm = choose_number("SM", "sm", ui.model().sm(), ui.machine().sm.count)) {
        ui.model().select_sm(*sm);
    }
}

std::string source_line(const Listing& listing, const Listing::Row& row) {
    std::string_view rest = listing.files[row.file].text;
    for (std::uint32_t line = 1; line < row.line && !rest.empty(); ++line) {
        rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    return std::string(trim(rest.substr(0, rest.find('\n'))));
}

void open_button(const Ui& ui, const std::string& label, const std::string& name,
                 std::string_view help) {
    if (!ui.platform.is_desktop()) {
        if (next_button(label, name, help)) {
            ui.platform.pick_files();
        }
        return;
    }
    ask_for_path(ui, label, name, help, "The path of a file or of a sweep, then Enter");
}

void ask_for_path(const Ui& ui, const std::string& label, const std::string& name,
                  std::string_view help, const std::string& hint) {
    menu(label, name, help, [&] {
        static std::string path;
        if (ImGui::IsWindowAppearing()) {
            ImGui::SetKeyboardFocusHere();
        }
        ImGui::SetNextItemWidth(menu_text_width());
        const bool entered = live_text("path", hint, path) && !trim(path).empty();
        if (entered) {
            ui.platform.open_path(std::string(trim(path)));
        }
        return entered;
    });
}

std::string definition(const SummaryRow& row) {
    return fmt::format("{}\nUnit: {}.", row.meaning, row.unit);
}

}  // namespace warpscope::gui
