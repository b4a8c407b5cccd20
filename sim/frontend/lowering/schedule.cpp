// List scheduling within basic blocks: first for the fewest registers, and then, with those that
// there are to spare, for the earliest loads.
#include <algorithm>
#include <tuple>

#include "lowering/control_flow.h"
#include "lowering/dependences.h"
#include "lowering/passes.h"
#include "lowering/placement.h"

namespace warpscope::ir {
namespace {

/// ptxas orders a longer block in pieces too, and spills what it cannot keep across their ends.
constexpr std::size_t kMostInRegion = 4095;
/// This bounds the search for accesses that may alias.
constexpr std::size_t kMostStores = 256;
/// How far an instruction may go ahead of its turn.
constexpr std::size_t kWindow = 192;
/// A load goes as soon as its address is this near, so that addresses do not use up the rows.
constexpr unsigned kAddressCycles = 4;
/// ptxas spends registers on loads, and hardly on arithmetic.
constexpr int kRowsForArithmetic = 2;

/// Takes instructions ahead of their turn in `base`, longest path first, while the rows suffice
/// all the way to that turn.
class Hoister {
public:
    Hoister(const DependenceGraph& graph, const Ids& base, int most_rows,
            std::vector<unsigned> earliest)
        : graph_(graph), placement_(graph), earliest_(std::move(earliest)), most_rows_(most_rows) {
        Placement in_turn(graph);
        for (const std::uint32_t node : base) {
            in_turn.place(node);
            turns_.push_back({node, in_turn.rows()});
        }
        most_for_arithmetic_ = std::min(most_rows, in_turn.peak() + kRowsForArithmetic);
    }

    Ids run() {
        for (std::size_t first = 0; first < turns_.size(); ++first) {
            const std::size_t chosen = choose(first);
            const std::uint32_t node = turns_[chosen].node;
            const int growth = placement_.growth(node);
            for (std::size_t turn = chosen; turn > first; --turn) {
                turns_[turn] = {turns_[turn - 1].node, turns_[turn - 1].rows + growth};
            }
            time_ = std::max(time_, earliest_[node]);
            for (const auto& [successor, distance] : graph_.nodes[node].successors) {
                earliest_[successor] = std::max(earliest_[successor], time_ + distance);
            }
            ++time_;
            extend_run(node);
            const DependenceGraph::Node& placed = graph_.nodes[node];
            wants_product_ = placed.is_access || (wants_product_ && !placed.is_product);
            placement_.place(node);
        }
        return placement_.order();
    }

private:
    struct Turn {
        std::uint32_t node;
        int rows;  ///< Held after it.
    };

    /// A bit for each factor that it has in common with the current run of products.
    unsigned shared_factors(std::uint32_t node) const {
        const std::array<Value, 2>& factors = graph_.nodes[node].factors;
        return (factors[0].is_register() && factors[0] == run_[0] ? 1 : 0) |
               (factors[1].is_register() && factors[1] == run_[1] ? 2 : 0);
    }

    void extend_run(std::uint32_t node) {
        const std::array<Value, 2>& factors = graph_.nodes[node].factors;
        if (const unsigned shared = shared_factors(node); shared != 0) {
            run_[shared == 1 ? 1 : 0] = {};
        } else if (factors[0].kind != Value::Kind::None) {
            run_ = factors;
        }
    }

    /// Arithmetic keeps its order while it can, but for runs that the reuse cache can serve.
    std::tuple<unsigned, unsigned, bool> cost(std::uint32_t node) const {
        const DependenceGraph::Node& own = graph_.nodes[node];
        if (own.is_product && wants_product_ && earliest_[node] <= time_) {
            return {0, 0, false};
        }
        const bool is_urgent = own.is_slow && earliest_[node] <= time_ + kAddressCycles;
        return {is_urgent ? 0 : std::max(time_, earliest_[node]) + 1,
                own.leads_to_load ? ~own.path : ~0U, shared_factors(node) == 0};
    }

    std::size_t choose(std::size_t first) const {
        std::size_t best = first;
        int held = placement_.rows();
        for (std::size_t turn = first + 1; turn < std::min(turns_.size(), first + kWindow);
             ++turn) {
            const std::uint32_t node = turns_[turn].node;
            held = std::max(held, turns_[turn - 1].rows);
            if (placement_.is_ready(node) && cost(node) < cost(turns_[best].node) &&
                placement_.growth(node) <=
                    std::max(
                        (graph_.nodes[node].leads_to_load ? most_rows_ : most_for_arithmetic_) -
                            held,
                        0)) {
                best = turn;
            }
        }
        return best;
    }

    const DependenceGraph& graph_;
    Placement placement_;
    std::vector<Turn> turns_;
    std::vector<unsigned> earliest_;
    int most_rows_;
    int most_for_arithmetic_ = 0;
    unsigned time_ = 0;
    /// ptxas puts a product of matrices between any two accesses, so that neither unit rests.
    bool wants_product_ = false;
    std::array<Value, 2> run_ = {};
};

struct Region {
    Pc begin = 0;
    Pc end = 0;
    Ids live_after = {};
};

std::vector<Region> find_regions(const Function& function) {
    std::vector<Region> regions;
    for (const BasicBlock& block : find_blocks(function)) {
        for (Pc begin = block.begin, end = begin; begin < block.end;
             begin = std::max(end, begin + 1)) {
            std::size_t stores = 0;
            for (end = begin; end < block.end && end - begin < kMostInRegion &&
                              stores < kMostStores && !ends_region(function.code[end].form);
                 ++end) {
                stores += function.code[end].form.opcode == Opcode::Store ? 1 : 0;
            }
            if (end != begin) {
                regions.push_back({begin, end});
            }
        }
    }
    walk_liveness(function, [&](Pc pc, const LiveSet& live) {
        const auto region = std::ranges::lower_bound(regions, pc + 1, {}, &Region::end);
        if (region != regions.end() && region->end == pc + 1) {
            region->live_after = live.members();
        }
    });
    return regions;
}

/// The slow loads whose results nothing has read yet, as the regions go by.
class LoadsInFlight {
public:
    explicit LoadsInFlight(const Function& function) : depths_(function.registers.size(), kNone) {}

    /// When each instruction's sources arrive. Those from outside its loop did so long ago.
    std::vector<unsigned> pass(std::span<const Operation> code, const DependenceGraph& graph,
                               int loop_depth) {
        std::vector<unsigned> earliest(code.size());
        for (std::size_t node = 0; node < code.size(); ++node) {
            for_each_use(code[node], [&](Value value) {
                earliest[node] = depths_[value.id] >= loop_depth ? kMemoryLatency : earliest[node];
            });
            for_each_definition(code[node], [&](Value value) { depths_[value.id] = kNone; });
        }
        for (std::size_t node = 0; node < code.size(); ++node) {
            for_each_use(code[node], [&](Value value) { depths_[value.id] = kNone; });
            for_each_definition(code[node], [&](Value value) {
                depths_[value.id] = graph.nodes[node].is_slow ? loop_depth : kNone;
            });
        }
        return earliest;
    }

private:
    static constexpr int kNone = -1;

    std::vector<int> depths_;  ///< By register: in how many loops its load lies.
};

}  // namespace

void schedule(Function& function, const std::function<unsigned(unsigned)>& rows_for) {
    const std::vector<Region> regions = find_regions(function);
    const auto code_of = [&](const Region& region) {
        return std::span(function.code).subspan(region.begin, region.end - region.begin);
    };
    std::vector<Ids> lean_orders;
    int needed = 0;
    for (const Region& region : regions) {
        const DependenceGraph graph(function, code_of(region), region.live_after);
        const Placement lean = leanest(graph);
        needed = std::max(needed, lean.peak());
        lean_orders.push_back(lean.order());
    }
    const auto rows = static_cast<int>(rows_for(static_cast<unsigned>(needed)));
    const std::vector<int> depths = loop_depths(function);
    LoadsInFlight loads(function);
    for (std::size_t index = 0; index < regions.size(); ++index) {
        const std::span<Operation> code = code_of(regions[index]);
        const DependenceGraph graph(function, code, regions[index].live_after);
        const Placement written = as_written(graph);
        const bool has_room = written.peak() <= std::min(rows, (needed + rows) / 2);
        std::vector<Operation> ordered;
        Hoister hoister(graph, has_room ? written.order() : lean_orders[index], rows,
                        loads.pass(code, graph, depths[regions[index].begin]));
        for (const std::uint32_t node : hoister.run()) {
            ordered.push_back(std::move(code[node]));
        }
        std::ranges::move(ordered, code.begin());
    }
}

}  // namespace warpscope::ir
