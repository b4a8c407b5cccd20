#include "cli/lesson_faults.h"

#ifdef WARPSCOPE_WINDOW_MODEL

#include "headless/lesson_check.h"

std::vector<std::string> warpscope::cli::lesson_faults(const Lesson& lesson, const Course& course,
                                                       const CourseFiles& files) {
    std::vector<std::string> faults =
        lesson.is_exercise() ? std::vector<std::string>() : check_lesson(lesson, files);
    for (std::string& fault : check_links(lesson, course)) {
        faults.push_back(std::move(fault));
    }
    return faults;
}

#else

#include "support/error.h"

std::vector<std::string> warpscope::cli::lesson_faults(const Lesson& /*lesson*/,
                                                       const Course& /*course*/,
                                                       const CourseFiles& /*files*/) {
    throw InputError({},
                     "this build lacks the window's model, which checks courses; use 'scripts/run "
                     "cli' or a package");
}

#endif
