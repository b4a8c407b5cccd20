// The panels. Each is one file that draws the model, and keeps only how it is being looked at.
#pragma once

#include "model/times.h"
#include "model/workspace.h"
#include "panels/platform.h"
#include "widgets/canvas.h"

namespace warpscope::gui {

struct Ui {
    Workspace& workspace;
    Platform& platform;

    Model& model() const { return workspace.model(); }
    /// Of a model that is loaded. Otherwise it throws.
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
    const protocol::Machine& machine() const { return model().loaded().value().machine; }
};

using Draw = std::function<void(const Ui&)>;

struct Panel {
    /// What must be there before it can be drawn.
    enum class Needs : std::uint8_t { Nothing, Run, Timing, Warp };

    std::string key;
    std::string title;
    Needs needs = Needs::Nothing;
    Draw draw;
    Subject subject = Subject::None;
    /// On the line of its title, if they fit. They stay put while the rest scrolls.
    Draw controls = {};
};

std::vector<Panel> make_panels();
/// After its title: its controls, and its contents or what it lacks.
void draw_panel(const Panel& panel, const Ui& ui);

Panel source_panel();
Panel timeline_panel();
Draw access_panel();
Draw compare_panel();
Draw dram_panel();
Draw flow_panel();
Draw fragments_panel();
Draw history_panel();
Draw output_panel();
Draw ptx_panel();
Draw registers_panel();
Draw roofline_panel();
Draw settings_panel();
Draw streams_panel();
Draw study_panel();
Draw values_panel();
void draw_buffers_panel(const Ui& ui);
void draw_caches_panel(const Ui& ui);
void draw_chip_panel(const Ui& ui);
void draw_findings_panel(const Ui& ui);
void draw_launch_panel(const Ui& ui);
void draw_launches_panel(const Ui& ui);
void draw_lesson_panel(const Ui& ui);
void draw_exercise(const Ui& ui, const Lesson& exercise);
/// Markdown, whose links lead to the web or to other lessons.
void draw_prose(const Ui& ui, const std::string& name, std::string_view text);
/// On the desktop: a menu with a field, whose path is then opened.
void ask_for_path(const Ui& ui, const std::string& label, const std::string& name,
                  std::string_view help, const std::string& hint);
void draw_occupancy_panel(const Ui& ui);
void draw_pipeline_panel(const Ui& ui);
void draw_plots_panel(const Ui& ui);
void draw_results_panel(const Ui& ui);
void draw_sweep_panel(const Ui& ui);
void draw_traffic_panel(const Ui& ui);
void draw_warp_panel(const Ui& ui);
void draw_welcome_panel(const Ui& ui);

// Shared between panels.
/// After what is on the line, if it fits.
void choose_sm(const Ui& ui);
/// A table of the elements in `bytes`, the first of which has this index.
void draw_elements(const std::string& name, std::string_view bytes, Count first,
                   const std::string& type, ImGuiTableFlags flags);
/// The trimmed source line that an instruction came from, if it is known.
std::string source_line(const Listing& listing, const Listing::Row& row);
/// A button that asks for a file, and opens it.
void open_button(const Ui& ui, const std::string& label, const std::string& name,
                 std::string_view help);
/// The warps that are on one block's stack with this one.
std::vector<const WarpReport*> compacted_with(const WarpReport& warp, const Model& model);
/// With its unit.
std::string definition(const SummaryRow& row);

}  // namespace warpscope::gui
