// The pieces from which the SM's block diagram is drawn. A warp keeps its colour in all of them.
#pragma once

#include "panels/sm_plan.h"

namespace warpscope::gui {

class SmSketch {
public:
    static float token_width() { return SmPlan::scaled(27); }
    static float token_height() { return SmPlan::scaled(15); }

    /// Wires in use carry a dot, which is `progress` of the way along.
    SmSketch(const Canvas& canvas, std::optional<float> progress)
        : canvas_(canvas), progress_(progress) {}

    const Canvas& canvas() const { return canvas_; }

    /// The box and the first title that fits. Returns the room inside.
    Box part(const SmPlan::Part& part, std::initializer_list<std::string_view> titles,
             std::string_view help) const;
    /// The warp's name on its colour, or only the colour if there is no room.
    void token(const Box& box, unsigned slot) const;
    /// Row by row, and smaller if they must be. Returns what is left of the last row.
    Box tokens(const Box& area, const std::vector<unsigned>& slots) const;
    /// An opcode, or its first word if that is all that fits.
    void opcode(const Box& box, std::string_view opcode, ImU32 colour) const;
    /// In the colour of the first of the warps on it.
    void lead(ImVec2 from, ImVec2 to, WarpMask warps) const;
    /// From the side of one box to that of the next, whether that is beside it or under it.
    void wire(const SmPlan::Part& from, const SmPlan::Part& to, WarpMask warps) const;

private:
    const Canvas& canvas_;
    std::optional<float> progress_;
};

std::vector<unsigned> slots_of(WarpMask warps);

}  // namespace warpscope::gui
