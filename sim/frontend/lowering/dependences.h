// A stretch of straight code as a graph: what must precede what, and which values flow between.
#pragma once

#include <span>
#include <vector>

#include "lowering/liveness.h"

namespace warpscope::ir {

/// A rough figure that holds for any GPU, since it only ranks instructions.
inline constexpr unsigned kMemoryLatency = 200;

/// Nothing moves across it: it changes the flow, reads a clock, or orders memory for other warps.
bool ends_region(const Instruction& form);

/// Whether two accesses may touch the same byte, and one of them writes it. Both must see the same
/// value in a base register that they share.
bool may_alias(const Operation& earlier, const Operation& later);

struct DependenceGraph {
    /// `live_after` has the registers that are wanted after the region.
    DependenceGraph(const Function& function, std::span<const Operation> region,
                    const Ids& live_after);

    struct Edge {
        std::uint32_t to;
        unsigned distance;  ///< In cycles.
    };

    struct Node {
        std::vector<Edge> successors;
        Ids predecessors;  ///< Those with the longest chains behind them come first.
        Ids reads;         ///< Values.
        Ids writes;
        std::array<Value, 2> factors = {};  ///< Of a fused multiply-add.
        unsigned path = 0;                  ///< The longest distance to the region's end.
        bool is_slow = false;
        bool is_access = false;
        bool is_product = false;     ///< Of matrices, by one warp.
        bool leads_to_load = false;  ///< Or is one.
    };

    /// What a register holds between two writes.
    struct Lifetime {
        int rows = 0;
        Ids readers = {};
        bool outlasts = false;
    };

    std::vector<Node> nodes;
    std::vector<Lifetime> values;
    int rows_on_entry = 0;
};

}  // namespace warpscope::ir
