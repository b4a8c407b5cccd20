// Puts the nodes of a turn in an order in which each can be done for a whole strip.
#pragma once

#include <functional>

#include "cuda/host/assembly/turn_graph.h"

namespace warpscope::cuda {

/// None if a load or a call depends on its own last turn, or if too much else does.
std::optional<Strip> plan_strip(const Turn& turn,
                                const std::function<std::uint32_t(ir::Value)>& register_of);

}  // namespace warpscope::cuda
