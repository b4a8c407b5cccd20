// What `course check` finds with the window's model, which a build may lack.
#pragma once

#include "reports/course.h"

namespace warpscope::cli {

/// Of a lesson's claims and links, or of an exercise's links. `files` are named from the course's
/// folder. Throws InputError in a build without that model.
std::vector<std::string> lesson_faults(const Lesson& lesson, const Course& course,
                                       const CourseFiles& files);

}  // namespace warpscope::cli
