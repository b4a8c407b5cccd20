// Makes fewer and larger steps of a routine's plain ones.
#pragma once

#include "cuda/host/loaded_routine.h"

namespace warpscope::cuda {

/// Sets the steps, places, starts and loops. The steps count, stop and fail as the plain ones do.
void fuse_steps(const Routine& routine, LoadedRoutine& loaded);

}  // namespace warpscope::cuda
