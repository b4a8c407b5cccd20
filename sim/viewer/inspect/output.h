// Reads the buffers that a run has written, at its end.
#pragma once

#include "session/experiment.h"
#include "session/playback.h"
#include "viewer/protocol/output.h"

namespace warpscope {

Output inspect_output(const OutputRequest& request, const Playback& playback,
                      const Experiment& experiment);

}  // namespace warpscope
