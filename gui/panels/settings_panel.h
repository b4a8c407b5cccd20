// Every setting of the GPU. A change runs the workload again.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

class SettingsPanel {
public:
    void draw(Model& model);

private:
    std::string filter_;
};

}  // namespace warpscope::gui
