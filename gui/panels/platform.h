// What the panels need that differs between the desktop and the page.
#pragma once

#include <functional>
#include <string>

#include "widgets/fonts.h"

namespace warpscope::gui {

struct Platform {
    /// Opens a file by its path. Empty in the page, which has no paths, and an editor of its own.
    std::function<void(const std::string&)> open_path = {};
    /// Shows the browser's file picker. Empty on the desktop.
    std::function<void()> pick_files = {};
    /// Returns where it went, in a sentence.
    std::function<std::string(const std::string& name, const std::string& bytes)> save = {};
    /// Of the window, as PNG, once the menu has closed.
    std::function<void()> save_picture = {};
    /// Shows the browser's picker for a course's folder. Empty on the desktop.
    std::function<void()> pick_course = {};
    /// Of the web, in a browser.
    std::function<void(const std::string&)> open_link = {};
    OtherFonts other_fonts = {};
    bool embedded = false;
    bool has_one_lesson = false;  ///< An embed shows it, and leads to no other.
    /// What the page's own header takes at each end of the first row.
    float taken_left = 0;
    float taken_right = 0;
    std::string said = {};  ///< What the last save or export has to report.

    bool is_desktop() const { return open_path != nullptr; }
};

}  // namespace warpscope::gui
