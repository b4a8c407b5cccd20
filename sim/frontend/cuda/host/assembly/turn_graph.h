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
    std::optional<Word> constant = {};
    /// For a phi that lives in memory, with the node of its address as its a.
    std::optional<Pass> cell = {};
};

struct Turn {
    std::vector<TurnNode> nodes;
    std::uint32_t steps = 0;  ///< What its jumps back count.
};

/// What the assembler knows of a function.
struct AssembledFunction {
    const ir::Module& module;
    const ir::Function& function;
    std::span<const std::uint32_t> uses;
    /// The steps that each jump back counts, by the blocks that it goes from and to.
    std::map<std::pair<ir::BlockId, ir::BlockId>, std::uint32_t> jumps_back = {};
};

/// None if no turn could run in a strip. A loop within it must have a few turns, by constants.
std::optional<Turn> graph_of_turn(const AssembledFunction& whole, const ir::Loop& loop);

}  // namespace warpscope::cuda
