// A class's grades for people and for other programs. Each is made from `grade_json`'s objects.
#pragma once

#include "analysis/result_json.h"

namespace warpscope::cli {

/// A row for each submission. One alone has each of its tests too.
std::string grades_text(const Json& grades);
std::string junit_xml(const std::string& exercise, const Json& grades);
/// Gradescope's results.json, which is of one submission.
Json gradescope_json(const Json& grade);

}  // namespace warpscope::cli
