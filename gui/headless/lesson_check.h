// Takes a lesson as a reader would, and tests what it says against its runs.
#pragma once

#include "reports/course.h"

namespace warpscope {

/// What is wrong with it, a sentence each. `files` are those of its course, named from its folder,
/// and are empty for a built-in lesson.
std::vector<std::string> check_lesson(const Lesson& lesson, const CourseFiles& files);
/// Likewise, of its links to other lessons and exercises.
std::vector<std::string> check_links(const Lesson& lesson, const Course& course);

}  // namespace warpscope
