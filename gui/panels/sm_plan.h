// Where each part of an SM lies in its block diagram.
#pragma once

#include "widgets/canvas.h"

namespace warpscope::gui {

struct SmPlan {
    /// A box, and its title if it has one of its own.
    struct Part {
        Box box;
        bool is_titled = true;

        Box inside() const;
    };
    /// What each scheduler has to itself.
    struct Band {
        Part buffers;
        Part scoreboard;
        Part pool;
        Part scheduler;
        Part banks;
        Part lanes;
    };

    /// Lengths grow with the font, which is larger where there is room for that.
    static float scaled(float length) { return length * ImGui::GetFontSize() / 13; }
    static float title_height() { return scaled(17.6F); }

    /// The least that a diagram of this width needs.
    static float height_for(float width, unsigned schedulers, unsigned warps_each);
    /// Instructions go right along the top and their results left along the bottom. In a narrow
    /// area the parts are stacked.
    SmPlan(const Box& area, unsigned schedulers);

    bool is_wide;
    Part fetch;
    Part cache;
    Part decode;
    std::vector<Band> bands;
    Part stack;
    Part write_back;
    Part results;
    Part mshrs;
    Part load_store;

private:
    void lay_out_wide(Box area);
    void lay_out_stacked(Box area);
};

}  // namespace warpscope::gui
