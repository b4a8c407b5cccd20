// One SM's warps against time, coloured by what each was doing.
#pragma once

#include "model/model.h"
#include "model/viewport.h"

namespace warpscope::gui {

class TimelinePanel {
public:
    void draw(Model& model);

private:
    void draw_controls(Model& model);

    Viewport viewport_;
    Cycle revealed_ = 0;  ///< The view follows the cursor only when the cursor moves.
    float plot_width_ = 1;
};

}  // namespace warpscope::gui
