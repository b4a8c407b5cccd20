// What is said of a finished run: estimates, or under `explain` the results of experiments.
#pragma once

#include "analysis/findings.h"
#include "cli/commands.h"

namespace warpscope::cli {

/// Throws InputError if the arguments ask for experiments and rule them out.
void check_explainable(const Arguments& arguments);

/// Says each result on standard error as it comes. `between_slices` may throw to end it.
Explanation explain(const Arguments& arguments, const Gpu& gpu, const Experiment& experiment,
                    const std::function<void()>& between_slices = {});

}  // namespace warpscope::cli
