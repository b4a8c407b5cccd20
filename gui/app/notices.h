// What a run has to tell besides its figures: the checks' findings, warnings, a line that loops,
// and its progress. They stand at the foot, so that no control moves when one appears.
#pragma once

#include "panels/panels.h"

namespace warpscope::gui {

class Notices {
public:
    void draw(const Ui& ui);

private:
    bool shows_warnings(const Model& model) const;
    void draw_warnings(const Ui& ui);

    std::string dismissed_;  ///< The warnings that have been put away.
};

/// Shows a line in the editor, if there is one. The next widget follows on its line.
void line_button(const Ui& ui, const std::string& name, const SourceLocation& where);
/// For the status line: whether the checks are running, and how they ended.
void draw_check_status(const Ui& ui);

}  // namespace warpscope::gui
