#include "lowering/dependences.h"

#include <algorithm>
#include <unordered_map>

namespace warpscope::ir {
namespace {

constexpr std::uint32_t kNobody = ~std::uint32_t{0};

/// These are as rough as `kMemoryLatency`.
constexpr unsigned kArithmeticLatency = 4;
constexpr unsigned kGuardLatency = 13;
constexpr unsigned kShortLatency = 24;

unsigned latency_of(const Instruction& form) {
    const OpcodeTraits& traits = form.traits();
    if (traits.latency != OpcodeTraits::Latency::Queued) {
        const bool is_special =
            form.opcode == Opcode::Step ? form.mode == Mode::Approx : traits.unit != Unit::Integer;
        return is_special && form.sequence != Sequence::IntegerDivision ? kShortLatency
                                                                        : kArithmeticLatency;
    }
    if (form.opcode == Opcode::Store || form.space == Space::Parameter) {
        return kArithmeticLatency;
    }
    return form.space == Space::Shared || form.space == Space::Constant ? kShortLatency
                                                                        : kMemoryLatency;
}

bool lie_apart(const Operation& a, const Operation& b) {
    const auto gap =
        static_cast<std::uint64_t>(a.form.offset) - static_cast<std::uint64_t>(b.form.offset);
    return a.form.matrices == 0 && b.form.matrices == 0 && a.sources[0].is_register() &&
           a.sources[0] == b.sources[0] && a.form.space == b.form.space &&
           gap >= b.form.access_bytes() && 0 - gap >= a.form.access_bytes();
}

class GraphBuilder {
public:
    GraphBuilder(const Function& function, std::span<const Operation> region,
                 DependenceGraph& graph)
        : function_(function), region_(region), graph_(graph) {}

    void add(std::uint32_t node) {
        const Operation& operation = region_[node];
        for_each_use(operation, [&](Value value) { read(node, value, value == operation.guard); });
        for_each_definition(operation, [&](Value value) {
            if (!operation.kills()) {
                read(node, value, false, 1);
            }
        });
        for_each_definition(operation, [&](Value value) { write(node, value); });
        order_effects(node);
    }

    void finish(const Ids& live_after) {
        for (const std::uint32_t id : live_after) {
            graph_.values[held_by(id).value].outlasts = true;
        }
    }

private:
    struct Held {
        std::uint32_t value = 0;
        std::uint32_t writer = kNobody;
    };

    std::uint32_t add_value(std::uint32_t id) {
        graph_.values.push_back({function_.registers[id].rows});
        return static_cast<std::uint32_t>(graph_.values.size() - 1);
    }

    Held held_by(std::uint32_t id) {
        const auto [entry, added] = held_.try_emplace(id);
        if (added) {
            entry->second.value = add_value(id);
            graph_.rows_on_entry += function_.registers[id].rows;
        }
        return entry->second;
    }

    void connect(std::uint32_t from, std::uint32_t to, unsigned distance) {
        if (from != kNobody && from != to) {
            graph_.nodes[from].successors.push_back({to, distance});
            graph_.nodes[to].predecessors.push_back(from);
        }
    }

    void read(std::uint32_t node, Value source, bool guards, unsigned distance = 0) {
        const Held held = held_by(source.id);
        if (held.writer != kNobody && distance == 0) {
            distance = guards ? kGuardLatency : latency_of(region_[held.writer].form);
        }
        connect(held.writer, node, distance);
        Ids& readers = graph_.values[held.value].readers;
        if (readers.empty() || readers.back() != node) {
            readers.push_back(node);
            graph_.nodes[node].reads.push_back(held.value);
        }
    }

    void write(std::uint32_t node, Value destination) {
        if (const auto old = held_.find(destination.id); old != held_.end()) {
            connect(old->second.writer, node, 1);
            for (const std::uint32_t reader : graph_.values[old->second.value].readers) {
                connect(reader, node, 1);
            }
        }
        const std::uint32_t value = add_value(destination.id);
        held_[destination.id] = {value, node};
        graph_.nodes[node].writes.push_back(value);
    }

    /// Arithmetic may pass a shuffle, a vote or an atomic. Accesses may not.
    void order_effects(std::uint32_t node) {
        const Operation& operation = region_[node];
        const Instruction& form = operation.form;
        if (form.traits().has(OpcodeTraits::kPinned) || form.ordered) {
            connect(std::exchange(pinned_, node), node, 1);
            for (const std::uint32_t access : std::exchange(accesses_, {})) {
                connect(access, node, 1);
            }
            stores_.clear();
        } else if (!form.traits().has(OpcodeTraits::kPure)) {
            connect(pinned_, node, 1);
            const bool stores = form.opcode == Opcode::Store;
            for (const std::uint32_t earlier : stores ? accesses_ : stores_) {
                connect(may_alias(region_[earlier], operation) ? earlier : kNobody, node, 1);
            }
            accesses_.push_back(node);
            if (stores) {
                stores_.push_back(node);
            }
        }
    }

    const Function& function_;
    std::span<const Operation> region_;
    DependenceGraph& graph_;
    std::unordered_map<std::uint32_t, Held> held_;  ///< By register.
    std::uint32_t pinned_ = kNobody;
    Ids accesses_;  ///< Since that one.
    Ids stores_;
};

}  // namespace

bool ends_region(const Instruction& form) {
    return form.traits().unit == Unit::Branch || form.is_branch_step() || form.reads_time();
}

bool may_alias(const Operation& earlier, const Operation& later) {
    const Instruction& a = earlier.form;
    const Instruction& b = later.form;
    const bool has_own_slot =
        (a.spills || b.spills) && (a.spills != b.spills || a.offset != b.offset);
    return a.accesses_memory() && b.accesses_memory() && !has_own_slot &&
           (a.opcode == Opcode::Store || b.opcode == Opcode::Store) &&
           (a.space == b.space || a.space == Space::Generic || b.space == Space::Generic) &&
           !b.read_only && !lie_apart(earlier, later);
}

DependenceGraph::DependenceGraph(const Function& function, std::span<const Operation> region,
                                 const Ids& live_after)
    : nodes(region.size()) {
    GraphBuilder builder(function, region, *this);
    for (std::uint32_t node = 0; node < region.size(); ++node) {
        builder.add(node);
    }
    builder.finish(live_after);
    std::vector<unsigned> depths(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        Ids& before = nodes[index].predecessors;
        std::ranges::stable_sort(before, std::greater(),
                                 [&](std::uint32_t node) { return depths[node]; });
        depths[index] = before.empty() ? 0 : depths[before[0]] + 1;
    }
    for (std::size_t index = nodes.size(); index-- > 0;) {
        Node& node = nodes[index];
        node.path = latency_of(region[index].form);
        if (region[index].form.opcode == Opcode::Fma) {
            node.factors = {region[index].sources[0], region[index].sources[1]};
        }
        node.is_access = region[index].form.accesses_memory();
        node.is_product = region[index].form.opcode == Opcode::MatrixProduct;
        node.is_slow = node.path == kMemoryLatency;
        node.leads_to_load = region[index].form.opcode == Opcode::Load || node.is_slow;
        for (const std::uint32_t value : node.writes) {
            for (const std::uint32_t reader : values[value].readers) {
                node.leads_to_load |= nodes[reader].leads_to_load;
            }
        }
        for (const Edge& edge : node.successors) {
            node.path = std::max(node.path, edge.distance + nodes[edge.to].path);
        }
    }
}

}  // namespace warpscope::ir
