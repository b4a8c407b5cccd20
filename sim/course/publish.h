// What students may have of a course.
#pragma once

#include "reports/course.h"

namespace warpscope {

/// Only the files that its lessons and its exercises' open tests read. Values that come from a
/// solution are worked out now, and take its place. Both sets are under kCourseFolder. Throws
/// InputError.
CourseFiles publish(const CourseFiles& files);

}  // namespace warpscope
