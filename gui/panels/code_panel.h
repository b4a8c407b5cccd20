// The kernel's instructions under their source lines, following the selected warp.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

class CodePanel {
public:
    void draw(const Model& model);

private:
    struct Line {
        Pc pc = kNoPc;  ///< None for a line of source.
        std::string text;
    };

    void lay_out(const protocol::Listing& listing);

    std::vector<Line> lines_;
    unsigned listing_version_ = 0;
    Pc followed_ = kNoPc;
};

}  // namespace warpscope::gui
