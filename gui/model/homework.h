// A student's work on exercises: what is kept between visits, and the grade of the latest run.
#pragma once

#include <set>

#include "viewer/protocol/messages.h"

namespace warpscope::gui {

class Homework {
public:
    struct Work {
        std::string source;
        bool has_passed = false;  ///< Every test and budget, at some time.
        Cycle best_cycles = 0;    ///< Of a source that passed every test.
        std::string best_source = {};
        /// Those that something other than typing has replaced, the latest first.
        std::vector<std::string> earlier = {};
        CourseFiles edits = {};  ///< Of the exercise's other files, which change no grade.
    };

    /// Null if the exercise has not been touched.
    const Work* find(const std::string& key) const;
    void note_source(const std::string& key, const std::string& source, bool is_typed);
    void note_edits(const std::string& key, const std::string& source, const CourseFiles& edits);
    void note_grade(const std::string& key, const std::string& source, const Grade& grade);

    /// For the platform to keep: each exercise that has changed since the last call, as JSON.
    std::map<std::string, std::string> take_changes();
    /// Of one such text. Returns its key, or nothing if the text is something else.
    std::string restore(const std::string& json);

    // Of the open exercise.
    Grade grade;
    std::string problem;  ///< Why there is no grade.
    std::optional<std::string> graded_source;

private:
    std::map<std::string, Work> works_;
    std::set<std::string> changed_;
};

}  // namespace warpscope::gui
