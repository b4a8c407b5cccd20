// The rows above and below the panels: what runs, the transport, and any message.
#pragma once

#include "panels/panels.h"

namespace warpscope::gui {

/// The kernel, the GPU and, where it `plays` or has been changed, the scheduler.
void draw_choices(const Ui& ui, bool plays);
/// Play where that has a use and nothing waits to be run, and otherwise Run.
void draw_primary_button(const Ui& ui, bool plays);
/// Exports, the theme and the keys.
void draw_more(const Ui& ui, const std::string& label);
/// Which of several runs the views show. Nothing if there is only one.
void draw_runs(const Ui& ui);
/// The steps, the breaks, the cursor and the speed. `follows` others on their line.
void draw_transport(const Ui& ui, bool follows);
/// An error, or what a save has to report.
void draw_message(const Ui& ui);
/// The hint, the last notice, the checks, and how the run stands.
void draw_status_line(const Ui& ui, const std::string& hint);
/// Unless a text field has the keyboard.
void handle_shortcuts(const Ui& ui);

}  // namespace warpscope::gui
