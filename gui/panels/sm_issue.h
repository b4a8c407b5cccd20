// One scheduler's band of the SM's diagram, from its warps' buffers to its lanes.
#pragma once

#include "panels/panels.h"
#include "panels/sm_parts.h"

namespace warpscope::gui {

void draw_issue_band(const Ui& ui, const SmSketch& sketch, const SmPlan::Band& band,
                     unsigned index);

}  // namespace warpscope::gui
