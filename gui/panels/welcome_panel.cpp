// What the first screen is showing, and where to go from it.
#include "panels/panels.h"

namespace warpscope::gui {

void draw_welcome_panel(const Ui& /*ui*/) {
    paragraph("welcome",
              "A GPU does not make a load quick. It finds other work for the wait. Each row of the "
              "timeline is a warp of 32 threads: while one waits for memory, in orange, the "
              "scheduler gives its turn to another. Only the first wait, which all five share, has "
              "nothing to fill it.");
    ImGui::Spacing();
    paragraph("welcome/next",
              "Pause to step through it and look inside. Or paste your own CUDA into the source, "
              "and see why it is slow.",
              theme().highlight);
}

}  // namespace warpscope::gui
