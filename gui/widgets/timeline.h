// Warps against time, as the Timeline and Compare panels draw them.
#pragma once

#include "model/model.h"
#include "model/viewport.h"
#include "widgets/canvas.h"

namespace warpscope::gui {

/// The cycles on screen, and how the user moves them.
class TimeAxis {
public:
    /// `prefix` starts the names of its buttons.
    explicit TimeAxis(std::string prefix = "") : prefix_(std::move(prefix)) {}

    const Viewport& viewport() const { return viewport_; }

    void draw_buttons(const Model& model);
    /// Follows the cursor and the pointer. `plot` is where cycles are drawn.
    void update(const Model& model, const Canvas& canvas, const Box& plot);
    /// Until the user zooms, it shows the whole run.
    void show_whole_run() { fitted_ = true; }
    /// Likewise, these cycles.
    void show(std::pair<Cycle, Cycle> span) { fitted_ = true, span_ = span; }

private:
    std::string prefix_;
    Viewport viewport_;
    Cycle revealed_ = 0;  ///< The view follows the cursor only when the cursor moves.
    float width_ = 1;
    bool fitted_ = false;
    std::optional<std::pair<Cycle, Cycle>> span_;
};

float x_of(const Viewport& viewport, const Box& plot, Cycle cycle);
/// Ticks and their cycles, in a strip above the plot.
void draw_ruler(const Canvas& canvas, const Viewport& viewport, const Box& strip);
/// A row for each of `slots` warp slots, with the cursor. Returns the slot and cycle clicked.
std::optional<std::pair<unsigned, Cycle>> draw_warps(const Canvas& canvas, const Viewport& viewport,
                                                     const Box& plot, Model& model, unsigned slots,
                                                     Cycle cursor);
/// The states that occur in any of the runs.
void stall_legend(const std::vector<const Model*>& models);

}  // namespace warpscope::gui
