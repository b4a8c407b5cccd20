// The desktop's editor of CUDA C. The page has one of its own, outside the canvas.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

class SourcePanel {
public:
    void draw(Model& model);

private:
    std::string text_;
    unsigned version_ = 0;
};

}  // namespace warpscope::gui
