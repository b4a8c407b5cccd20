// A run's result as the JSON document of `warpscope run --json`.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "gpu/gpu.h"

namespace warpscope {

/// The only part of a result that depends on the machine that ran the simulator.
struct HostUsage {
    double seconds = 0;
    Bytes peak_bytes = 0;
};

/// For a run that is under way, the result so far.
nlohmann::ordered_json result_json(const Gpu& gpu, const HostUsage& host);

}  // namespace warpscope
