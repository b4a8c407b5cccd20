// How CUDA C is compiled and launched, and what the compiler had to say.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

void draw_launch_panel(Model& model);

}  // namespace warpscope::gui
