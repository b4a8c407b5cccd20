// Warps, copies and products against time, as the Timeline and Compare panels draw them.
#pragma once

#include "model/model.h"
#include "model/viewport.h"
#include "widgets/canvas.h"

namespace warpscope::gui {

/// The cycles on screen, and how the user moves them.
class TimeAxis {
public:
    /// What is in sight, until the user zooms.
    enum class Reach : std::uint8_t { Launch, Kernels, Run, Free };

    /// `prefix` starts the names of its buttons.
    TimeAxis(std::string prefix, Reach reach) : prefix_(std::move(prefix)), first_reach_(reach) {}

    const Viewport& viewport() const { return viewport_; }

    void draw_buttons(const Model& model);
    /// Follows the cursor and the pointer. `plot` is where cycles are drawn.
    void update(const Model& model, const Canvas& canvas, const Box& plot);
    /// These cycles, in the present run.
    void show(const Model& model, std::pair<Cycle, Cycle> span);

private:
    void start_afresh_if_new(const Model& model);
    std::pair<Cycle, Cycle> span_in_sight(const Model& model) const;

    std::string prefix_;
    Reach first_reach_;
    Reach reach_ = Reach::Free;
    Viewport viewport_;
    Cycle revealed_ = 0;  ///< The view follows the cursor only when the cursor moves.
    float width_ = 1;
    bool may_close_in_ = false;
    std::optional<std::pair<Cycle, Cycle>> span_;
    std::pair<std::uint32_t, bool> opened_;  ///< The run, and whether it is watched cycle by cycle.
};

float x_of(const Viewport& viewport, const Box& plot, Cycle cycle);
/// Ticks and their cycles, in a strip above the plot.
void draw_ruler(const Canvas& canvas, const Viewport& viewport, const Box& strip);
/// A row for each of `slots` warp slots, with the leader's cursor. Returns the slot and cycle
/// clicked.
std::optional<std::pair<unsigned, Cycle>> draw_warps(const Canvas& canvas, const Viewport& viewport,
                                                     const Box& plot, Model& model, unsigned slots,
                                                     const Model& leader);
/// The height of the rows for the run's copies and products in flight, and the width for their
/// names. Both are 0 if it has none.
ImVec2 room_in_flight(const Model& model);
/// Those rows, with their names to the left of `plot`. Returns the cycle clicked.
std::optional<Cycle> draw_in_flight(const Canvas& canvas, const Viewport& viewport, Box plot,
                                    Model& model, const Model& leader);
/// The states that occur in any of the runs.
void stall_legend(const std::vector<const Model*>& models);

}  // namespace warpscope::gui
