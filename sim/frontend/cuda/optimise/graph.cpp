#include "cuda/optimise/graph.h"

#include <algorithm>
#include <set>

namespace warpscope::cuda::ir {

std::optional<Loop> loop_at(const Function& function, const Graph& graph, BlockId header) {
    const std::span<const BlockId> ways = graph.predecessors(header);
    if (ways.size() != 2 || graph.dominates(header, ways[0]) == graph.dominates(header, ways[1])) {
        return std::nullopt;
    }
    const std::size_t back = graph.dominates(header, ways[0]) ? 0 : 1;
    Loop loop = {ways[1 - back], header, ways[back]};
    std::set<BlockId> inside = {header};
    for (std::vector<BlockId> pending = {loop.latch}; !pending.empty();) {
        const BlockId block = pending.back();
        pending.pop_back();
        if (inside.insert(block).second) {
            pending.insert(pending.end(), graph.predecessors(block).begin(),
                           graph.predecessors(block).end());
        }
    }
    loop.blocks = loop.sorted = {inside.begin(), inside.end()};
    std::ranges::sort(loop.blocks, {}, [&](BlockId block) { return graph.rank(block); });
    for (const BlockId block : loop.blocks) {
        if (graph.dominates(block, loop.latch)) {
            loop.always.push_back(block);
        }
        for (const BlockId next : function.successors(block)) {
            loop.leaves_early =
                loop.leaves_early || (block != loop.latch && !inside.contains(next));
            loop.is_innermost = loop.is_innermost && (next == header || !inside.contains(next) ||
                                                      graph.rank(next) > graph.rank(block));
        }
    }
    return loop;
}

Graph::Graph(const Function& function)
    : rank_(function.blocks.size(), kNone),
      ways_in_(function.blocks.size()),
      parents_(function.blocks.size(), kNone),
      entered_(function.blocks.size()),
      subtree_(function.blocks.size(), 1) {
    // A terminator has at most two successors, and reading it misses the host's caches.
    std::vector<std::array<BlockId, 2>> ways_out(function.blocks.size(), {kNone, kNone});
    std::vector<std::pair<BlockId, std::size_t>> path;
    const auto enter = [&](BlockId block) {
        rank_[block] = 0;
        const auto ends =
            std::ranges::unique_copy(function.successors(block), ways_out[block].begin());
        path.emplace_back(block, ends.out - ways_out[block].begin());
    };
    for (enter(0); !path.empty();) {
        auto& [block, left] = path.back();
        if (left == 0) {
            order_.push_back(block);
            path.pop_back();
            continue;
        }
        const BlockId next = ways_out[block][--left];
        ++ways_in_[next].count;
        if (rank_[next] == kNone) {
            enter(next);
        }
    }
    std::ranges::reverse(order_);
    std::uint32_t edges = 0;
    for (Range& ways : ways_in_) {
        ways.first = std::exchange(edges, edges + ways.count);
        ways.count = 0;
    }
    predecessors_.resize(edges);
    for (std::uint32_t i = 0; i < order_.size(); ++i) {
        rank_[order_[i]] = i;
        for (const BlockId next : ways_out[order_[i]]) {
            if (next != kNone) {
                predecessors_[ways_in_[next].first + ways_in_[next].count++] = order_[i];
            }
        }
    }
    find_dominators();
}

/// Cooper, Harvey and Kennedy's iteration (2001).
void Graph::find_dominators() {
    const auto rest = std::span(order_).subspan(1);
    parents_[0] = 0;
    for (bool changed = true; std::exchange(changed, false);) {
        for (const BlockId block : rest) {
            BlockId common = kNone;
            for (BlockId other : predecessors(block)) {
                if (parents_[other] == kNone) {
                    continue;
                }
                for (common = common == kNone ? other : common; common != other;) {
                    BlockId& later = rank_[common] > rank_[other] ? common : other;
                    later = parents_[later];
                }
            }
            changed = std::exchange(parents_[block], common) != common || changed;
        }
    }
    for (auto block = rest.rbegin(); block != rest.rend(); ++block) {
        subtree_[parents_[*block]] += subtree_[*block];
    }
    std::vector<std::uint32_t> next_free(parents_.size(), 1);
    for (const BlockId block : rest) {
        entered_[block] =
            std::exchange(next_free[parents_[block]], next_free[parents_[block]] + subtree_[block]);
        next_free[block] = entered_[block] + 1;
    }
}

std::vector<BlockId> Graph::preorder() const {
    std::vector<BlockId> blocks(order_.size());
    for (const BlockId block : order_) {
        blocks[entered_[block]] = block;
    }
    return blocks;
}

bool Loop::contains(BlockId block) const {
    return std::ranges::binary_search(sorted, block);
}

std::vector<Value> Loop::code(const Function& function) const {
    std::vector<Value> all;
    for (const BlockId block : blocks) {
        all.insert(all.end(), function.blocks[block].code.begin(),
                   function.blocks[block].code.end());
    }
    return all;
}

std::vector<Loop> find_loops(Function& function) {
    for (;;) {
        const Graph graph(function);
        std::vector<Loop> loops;
        for (auto header = graph.order().rbegin(); header != graph.order().rend(); ++header) {
            if (std::optional<Loop> loop = loop_at(function, graph, *header)) {
                loops.push_back(std::move(*loop));
            }
        }
        const std::size_t blocks = function.blocks.size();
        for (const Loop& loop : loops) {
            if (function.terminator(loop.preheader).op != Op::Jump) {
                split_edge(function, loop.preheader, loop.header);
            }
        }
        if (function.blocks.size() == blocks) {
            return loops;
        }
    }
}

void rename_predecessor(Function& function, BlockId block, BlockId old_name, BlockId new_name) {
    for (const Value phi : function.phis(block)) {
        std::ranges::replace(function[phi].blocks, old_name, new_name);
    }
}

BlockId split_edge(Function& function, BlockId from, BlockId to) {
    const BlockId middle = function.add_block();
    function.append(middle,
                    {.op = Op::Jump, .blocks = {to}, .where = function.terminator(from).where});
    std::ranges::replace(function.terminator(from).blocks, to, middle);
    rename_predecessor(function, to, from, middle);
    return middle;
}

void clone_blocks(Function& to, const Function& from, std::span<const BlockId> blocks,
                  Clones& clones) {
    std::vector<Value> made;
    for (const BlockId block : blocks) {
        const BlockId copy = clones.blocks[block] = to.add_block();
        to.blocks[copy].unroll = from.blocks[block].unroll;
        for (const Value value : from.blocks[block].code) {
            made.push_back(clones.values[value] = to.append(copy, from[value]));
        }
    }
    for (const Value value : made) {
        for (Value& argument : to[value].arguments) {
            argument = clones.of(argument);
        }
        for (BlockId& block : to[value].blocks) {
            if (const auto found = clones.blocks.find(block); found != clones.blocks.end()) {
                block = found->second;
            }
        }
    }
}

}  // namespace warpscope::cuda::ir
