// The way of one memory instruction's requests through the machine, hop by hop.
#pragma once

#include "panels/panels.h"

namespace warpscope::gui {

/// The first lane of its slowest request.
unsigned slowest_lane(const AccessReport& access);

/// Of that lane's request. A click on another request changes the lane.
void draw_journey(const Ui& ui, const AccessReport& access, unsigned& lane);

}  // namespace warpscope::gui
