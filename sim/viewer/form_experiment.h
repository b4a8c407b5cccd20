// The experiment that the launch form describes.
#pragma once

#include "session/experiment.h"
#include "viewer/protocol/launch_form.h"

namespace warpscope {

/// The request's input is CUDA C with no main. `form` is filled in for the kernel that it names,
/// even if this then throws InputError.
Experiment prepare_from_form(const ExperimentRequest& request, LaunchForm& form,
                             const FileReader& read_file);

}  // namespace warpscope
