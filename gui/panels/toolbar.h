// The choices of workload, GPU and scheduler; the transport; and any message.
#pragma once

#include <functional>

#include "model/model.h"

namespace warpscope::gui {

/// Opens a file by its path. Empty where the platform has no paths, as in the page.
using OpenPath = std::function<void(const std::string&)>;

class Toolbar {
public:
    explicit Toolbar(OpenPath open_path) : open_path_(std::move(open_path)) {}

    void draw(Model& model);

private:
    void draw_file_buttons(Model& model);

    OpenPath open_path_;
    std::string path_;
};

/// Space, the arrows, Home and End, unless a text field has the keyboard.
void handle_shortcuts(Model& model);

}  // namespace warpscope::gui
