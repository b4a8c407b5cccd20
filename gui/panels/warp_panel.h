// The selected warp: its lanes, its reconvergence stack and its instruction buffer.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

void draw_warp_panel(const Model& model);

}  // namespace warpscope::gui
