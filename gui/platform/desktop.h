// What only the desktop has: files by path, pictures, and the system's fonts.
#pragma once

#include "model/workspace.h"
#include "widgets/theme.h"

namespace warpscope::gui {

/// A folder stands for the sweep in it. Returns what the user should be told.
std::string open_path(Workspace& workspace, const std::string& path);

/// In `folder`, under a name that no file has yet. Returns where, or why not, in a sentence.
std::string save_new_file(const std::string& folder, const std::string& name,
                          const std::string& bytes);

/// What OpenGL has drawn, as PNG.
std::string read_picture();

/// The system's, for the characters that the built-in fonts lack.
std::vector<std::string> other_font_paths();

/// Whether it is a folder, and not a sweep's.
bool is_course(const std::string& path);

/// In the user's data folder. Writing returns why not, or nothing.
std::string read_lessons_done();
std::string write_lessons_done(const std::string& names);
void read_homework(Workspace& workspace);
std::string write_homework(Workspace& workspace);

/// Saves edits that have reached no file in the user's data folder, and says so.
void rescue_edits(const Workspace& workspace);

}  // namespace warpscope::gui
