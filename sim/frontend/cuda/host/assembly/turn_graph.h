// One turn of a loop as a graph with no branches, whose nodes are the passes of a strip.
#pragma once

#include "cuda/host/strip.h"
#include "cuda/optimise/graph.h"

namespace warpscope::cuda {

using Pace = Strip::Input::Pace;

struct TurnNode {
    /// Its `step` has no registers yet, and its `mask` is a node. None for a register's value.
    std::optional<Pass> pass;
    /// Nodes, as a, b and c. A store's value is the second. A phi has its next turn's value.
    std::vector<std::uint32_t> operands;
    Pace pace = Pace::Uneven;
    Word mask = ~Word{0};         ///< Of the bits that its value has.
    ir::Value value = ir::kNone;  ///< If it comes from a register.
    bool is_needed = false;       ///< Whether or not any node reads it.
    bool is_nonzero = false;      ///< It is a constant, and not 0.
};

/// None if no turn could run in a strip. The loop must be innermost, and `uses` is `count_uses`.
std::optional<std::vector<TurnNode>> graph_of_turn(const ir::Module& module,
                                                   const ir::Function& function,
                                                   const ir::Loop& loop,
                                                   std::span<const std::uint32_t> uses);

}  // namespace warpscope::cuda
