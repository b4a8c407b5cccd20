// The application: the panels, and their layout.
#pragma once

#include "panels/code_panel.h"
#include "panels/settings_panel.h"
#include "panels/source_panel.h"
#include "panels/timeline_panel.h"
#include "panels/toolbar.h"

namespace warpscope::gui {

class App {
public:
    App(Model& model, OpenPath open_path)
        : model_(model), has_editor_(open_path != nullptr), toolbar_(std::move(open_path)) {}

    /// One frame, between ImGui's NewFrame and Render.
    void draw();

private:
    void draw_frame();

    Model& model_;
    bool has_editor_;
    bool had_form_ = false;
    Toolbar toolbar_;
    SourcePanel source_;
    TimelinePanel timeline_;
    CodePanel code_;
    SettingsPanel settings_;
};

/// The named widgets of the last frame, as JSON: their rectangles and their text.
std::string widget_report();

}  // namespace warpscope::gui
