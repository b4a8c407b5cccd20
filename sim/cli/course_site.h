// The page, with a course in it.
#pragma once

#include "reports/course.h"

namespace warpscope::cli {

/// The folder of the installed or built site, with its last slash. Throws InputError.
std::string find_site();

/// By their names from the site's folder. `files` are named from the course's.
CourseFiles course_site(const std::string& title, const CourseFiles& files);
std::string course_in_one_file(const std::string& title, const CourseFiles& files);

}  // namespace warpscope::cli
