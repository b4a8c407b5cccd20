// The application: the toolbar, and the panels in their layout.
#pragma once

#include "app/notices.h"
#include "model/layouts.h"
#include "panels/panels.h"

namespace warpscope::gui {

class App {
public:
    App(Workspace& workspace, Platform& platform) : ui_{workspace, platform} {}

    /// One frame, between ImGui's NewFrame and Render.
    void draw();

private:
    void follow_workspace();
    void bring_forward(const std::string& panel);
    const Panel* find(std::string_view key) const;
    /// Of a cell's tabs, the one that was chosen last.
    std::string front_of(const std::vector<std::string>& keys) const;

    void follow_view();
    bool is_in_use(Use use) const { return use_ == use && !ui_.workspace.shows_lessons; }
    bool plays() const;
    void draw_uses();
    void draw_first_row(bool wide);
    void draw_layout_tabs();
    void draw_second_row(bool wide);
    void draw_foot();
    /// The panel that was asked for by name, or else the largest, says what is being watched.
    void note_panel(const Panel& panel, const Box& box);
    Layout present_layout() const;
    void draw_panels(Box area);
    void draw_body();
    void draw_column(const Layout::Column& column, const Box& box, const std::string& id);
    void draw_cell(const std::vector<std::string>& keys, const Box& box);
    void draw_tabs(const std::vector<std::string>& keys, const std::string& front);
    /// Divides a length by weights that the user can drag.
    std::vector<Box> split(const Box& box, std::vector<float> weights, bool across,
                           const std::string& id);

    Ui ui_;
    std::vector<Panel> panels_ = make_panels();
    const Layout* layout_ = layouts().data();
    Use use_ = kWatch;
    std::map<Use, std::string> last_layouts_ = {{kWatch, "sm"}, {kTune, "code"}};
    Notices notices_;
    float foot_height_ = 0;
    bool is_single_ = false;  ///< There was room for only one panel.
    std::string named_panel_;
    std::pair<float, Subject> leader_;  ///< Of the frame: its panel's claim, and its subject.
    bool alone_ = false;                ///< One panel fills the window.
    std::vector<std::string> recent_;   ///< The panels that have been chosen, latest first.
    std::map<std::string, std::vector<float>> dragged_;
    unsigned view_version_ = 0;
    bool had_form_ = false;
    bool form_was_shown_ = false;
    bool had_lessons_ = false;
    const Lesson* lesson_ = nullptr;
};

}  // namespace warpscope::gui
