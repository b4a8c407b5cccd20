// A folder of lessons and exercises. docs/courses.md has its layout.
#pragma once

#include "reports/course.h"
#include "support/paths.h"

namespace warpscope {

/// Serves a course's files, and then the built-in courses'. Letter case counts only between
/// namesakes, since a course may have been written on a disk that ignores it.
FileReader course_reader(CourseFiles files = {});

/// The files under `folder`, which ends in a slash. Throws InputError.
Course read_course(const CourseFiles& files, const std::string& folder);

/// The lessons, and then the exercises.
Course built_in_course();

}  // namespace warpscope
