// Whether an exercise tells bad work from good.
#pragma once

#include "course/exercise.h"

namespace warpscope {

/// What is wrong with it, a sentence each. Its starter must fail, any plain solution must be right
/// and miss a budget, and its solution must pass.
std::vector<std::string> check_exercise(Exercise& exercise);

}  // namespace warpscope
