// The figures of the launch under the cursor: up to the cursor, and in all.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

void draw_results_panel(const Model& model);

}  // namespace warpscope::gui
