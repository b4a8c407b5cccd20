// A function's control flow: order, dominators and loops.
#pragma once

#include <unordered_map>

#include "cuda/ir/ir.h"

namespace warpscope::cuda::ir {

/// Of the reachable blocks, as they were when it was made.
class Graph {
public:
    explicit Graph(const Function& function);

    /// Reverse post-order, with the taken side of a branch first.
    const std::vector<BlockId>& order() const { return order_; }
    std::uint32_t rank(BlockId block) const { return rank_[block]; }
    bool reaches(BlockId block) const { return rank_[block] != kNone; }
    std::span<const BlockId> predecessors(BlockId block) const {
        return std::span(predecessors_).subspan(ways_in_[block].first, ways_in_[block].count);
    }
    BlockId parent(BlockId block) const { return parents_[block]; }
    bool dominates(BlockId a, BlockId b) const { return entered_[b] - entered_[a] < subtree_[a]; }
    /// The dominator tree, each block before its children.
    std::vector<BlockId> preorder() const;

private:
    struct Range {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    void find_dominators();

    std::vector<BlockId> order_;
    std::vector<std::uint32_t> rank_;
    std::vector<BlockId> predecessors_;  ///< Those of each block lie together.
    std::vector<Range> ways_in_;
    std::vector<BlockId> parents_;
    std::vector<std::uint32_t> entered_;
    std::vector<std::uint32_t> subtree_;
};

/// A loop with one way in and one way back.
struct Loop {
    BlockId preheader = kNone;  ///< Ends in a jump to the header.
    BlockId header = kNone;
    BlockId latch = kNone;
    std::vector<BlockId> blocks;  ///< In the graph's order.
    std::vector<BlockId> sorted;
    std::vector<BlockId> always;  ///< Those that every turn runs, unless it leaves before them.
    bool is_innermost = true;
    bool leaves_early = false;  ///< From anywhere but the latch.

    bool contains(BlockId block) const;
    bool defines(const Function& function, Value value) const {
        return contains(function[value].block);
    }
    std::vector<Value> code(const Function& function) const;
};

/// The loop that starts there, if any. Its `preheader` is only the way in, and may end in a branch.
std::optional<Loop> loop_at(const Function& function, const Graph& graph, BlockId header);
/// Inner loops come first. Adds the preheaders that are missing.
std::vector<Loop> find_loops(Function& function);

/// Puts a new block on the edge.
BlockId split_edge(Function& function, BlockId from, BlockId to);
/// Tells the phis of `block` that a predecessor has another name.
void rename_predecessor(Function& function, BlockId block, BlockId old_name, BlockId new_name);

/// Copies of blocks, and of their values.
struct Clones {
    std::unordered_map<BlockId, BlockId> blocks;
    std::unordered_map<Value, Value> values;  ///< May be filled in advance, as for leaves.

    Value of(Value value) const {
        const auto found = values.find(value);
        return found == values.end() ? value : found->second;
    }
};

void clone_blocks(Function& to, const Function& from, std::span<const BlockId> blocks,
                  Clones& clones);

}  // namespace warpscope::cuda::ir
