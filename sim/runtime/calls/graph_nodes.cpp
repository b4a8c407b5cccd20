// A graph's nodes and edges: adding, changing and listing them.
#include "runtime/calls/volumes.h"
#include "runtime/copy.h"
#include "runtime/events.h"
#include "runtime/launch.h"

namespace warpscope::runtime {
namespace {

// Each kind of node has a function that makes its work from the call's last arguments.

/// cudaKernelNodeParams.
struct KernelNode {
    Address kernel;
    Dim3 grid;
    Dim3 block;
    std::uint32_t shared_bytes;
    Address arguments;
    Address extra;
};

Launch launch_of_node(Context& context, const KernelNode& given) {
    if (given.extra != 0) {
        context.unsupported("a kernel node with its arguments in 'extra'");
    }
    return with_arguments(context, {given.kernel, given.grid, given.block, given.shared_bytes},
                          given.arguments);
}

Work kernel_work(Context& context, Pointer<KernelNode> parameters) {
    return prepare_launch(context, launch_of_node(context, parameters.read()));
}

Work checked_copy(Context& context, CopyWork work) {
    check_copy(context, work.pieces, work.direction);
    return work;
}
Work volume_work(Context& context, Pointer<VolumeCopy> parameters) {
    const VolumeCopy volume = parameters.read();
    return checked_copy(context, {pieces_of(context, volume), volume.direction});
}
Work copy_work(Context& context, Address to, Address from, Bytes bytes, unsigned direction) {
    return checked_copy(context, {{{{to, bytes}, {from, bytes}}}, direction});
}

/// cudaMemsetParams.
struct FillNode {
    Address address;
    Bytes pitch;
    std::uint32_t value;
    std::uint32_t element_bytes;
    Bytes width;
    Bytes height;
};

Work fill_work(Context& context, Pointer<FillNode> parameters) {
    const FillNode given = parameters.read();
    Bytes bytes = 0;
    if (!std::has_single_bit(given.element_bytes) || given.element_bytes > 4 ||
        __builtin_mul_overflow(given.width, given.element_bytes, &bytes)) {
        throw Refusal{cudaErrorInvalidValue, "a fill's elements have 1, 2 or 4 bytes"};
    }
    FillWork work = {
        {Rows{given.address, bytes, given.height, given.height == 1 ? bytes : given.pitch}},
        given.value,
        given.element_bytes};
    check_fill(context, work.pieces);
    return work;
}

/// From cudaHostNodeParams.
Work host_work(Context& /*context*/, Pointer<std::array<Word, 2>> parameters) {
    const auto [function, data] = parameters.read();
    if (function == 0) {
        throw Refusal{cudaErrorInvalidValue, "the function is a null pointer"};
    }
    return HostFunction{function, data};
}

Work child_work(Context& context, Word handle) {
    const Graph& child = context.device.graphs.graph(handle);
    if (child.in_order().size() != child.nodes.size()) {
        throw Refusal{cudaErrorInvalidValue, "this graph has a cycle"};
    }
    return std::make_shared<const Graph>(child);
}

Work empty_work(Context& /*context*/) {
    return std::monostate();
}

template <class Kind>
Work event_work(Context& context, Word event) {
    event_of(context, event);
    return Kind{event};
}

std::vector<Word> read_handles(Context& context, Address list, Word count) {
    std::vector<Word> handles;
    for (Address at = list; handles.size() < count; at += sizeof(Word)) {
        handles.push_back(Pointer<Word>(*context.host, at).read());
    }
    return handles;
}

Node& node_of(Context& context, Word handle) {
    return context.device.graphs.owner_of(handle).nodes.at(handle);
}

Node& executable_node(Context& context, Word executable, Word handle) {
    std::map<Word, Node>& nodes = context.device.graphs.executable(executable).graph.nodes;
    if (!nodes.contains(handle)) {
        throw Refusal{cudaErrorInvalidValue,
                      "this node was not in the graph that was instantiated"};
    }
    return nodes.at(handle);
}

void replace_work(Node& node, Work work) {
    if (work.index() != node.work.index()) {
        throw Refusal{cudaErrorInvalidValue, "this node is of another type"};
    }
    node.work = std::move(work);
}

/// What the node is to do instead. A kernel's keeps the attributes of its launch.
template <auto kMake, class... Parameter>
Work remade(Context& context, const Node& node, Parameter... given) {
    if constexpr (std::is_same_v<decltype(kMake), decltype(&kernel_work)>) {
        if (const auto* old = std::get_if<KernelWork>(&node.work)) {
            Launch launch = launch_of_node(context, given.read()...);
            launch.is_cooperative = old->is_cooperative;
            launch.cluster = old->cluster;
            return prepare_launch(context, launch);
        }
    }
    return kMake(context, given...);
}

/// The three calls that each kind of node has.
template <auto kMake>
struct NodeCalls;

template <class... Parameter, Work (*kMake)(Context&, Parameter...)>
struct NodeCalls<kMake> {
    static void add(Context& context, Pointer<Word> node, Word graph, Address dependencies,
                    Word count, Parameter... given) {
        node.write(context.device.graphs.add_node(
            graph, {kMake(context, given...), read_handles(context, dependencies, count)}));
    }
    static void set(Context& context, Word node, Parameter... given) {
        Node& changed = node_of(context, node);
        replace_work(changed, remade<kMake>(context, changed, given...));
    }
    static void set_in_executable(Context& context, Word executable, Word node,
                                  Parameter... given) {
        Node& changed = executable_node(context, executable, node);
        replace_work(changed, remade<kMake>(context, changed, given...));
    }
};

void cudaGraphDestroyNode(Context& context, Word handle) {
    Graph& graph = context.device.graphs.owner_of(handle);
    graph.nodes.erase(handle);
    for (auto& entry : graph.nodes) {
        std::erase(entry.second.dependencies, handle);
    }
}

void cudaGraphNodeGetType(Context& context, Word node, Pointer<std::uint32_t> type) {
    type.write(static_cast<std::uint32_t>(node_of(context, node).work.index()));
}

Node& switchable_node(Context& context, Word executable, Word handle) {
    Node& node = executable_node(context, executable, handle);
    if (!std::holds_alternative<KernelWork>(node.work) &&
        !std::holds_alternative<CopyWork>(node.work) &&
        !std::holds_alternative<FillWork>(node.work)) {
        throw Refusal{cudaErrorInvalidValue, "only a kernel, a copy or a fill can be disabled"};
    }
    return node;
}
void cudaGraphNodeSetEnabled(Context& context, Word executable, Word node, unsigned enabled) {
    switchable_node(context, executable, node).is_enabled = enabled != 0;
}
void cudaGraphNodeGetEnabled(Context& context, Word executable, Word node,
                             Pointer<unsigned> enabled) {
    enabled.write(switchable_node(context, executable, node).is_enabled ? 1 : 0);
}

template <bool kAdds>
void change_edges(Context& context, Word handle, Address from, Address to, Address data,
                  Word count) {
    const std::vector<Word> earlier = read_handles(context, from, count);
    const std::vector<Word> later = read_handles(context, to, count);
    const std::vector<Word> kinds = read_handles(context, data, data == 0 ? 0 : count);
    if (std::ranges::any_of(kinds, [](Word kind) { return kind != 0; })) {
        context.unsupported("an edge of a graph with a type or a port");
    }
    std::map<Word, Node>& nodes = context.device.graphs.graph(handle).nodes;
    for (std::size_t i = 0; i < later.size(); ++i) {
        if (!nodes.contains(earlier[i]) || !nodes.contains(later[i]) || earlier[i] == later[i]) {
            throw Refusal{cudaErrorInvalidValue, "an edge joins two nodes of this graph"};
        }
        std::vector<Word>& before = nodes.at(later[i]).dependencies;
        if ((std::ranges::count(before, earlier[i]) != 0) == kAdds) {
            throw Refusal{cudaErrorInvalidValue,
                          kAdds ? "the graph has this edge already" : "the graph has no such edge"};
        }
        if constexpr (kAdds) {
            before.push_back(earlier[i]);
        } else {
            std::erase(before, earlier[i]);
        }
    }
}

/// With no list, only counts. Room that is left over is set to null. Returns the count.
Word give_handles(Context& context, const std::vector<Word>& handles, Address list, Word room) {
    const Word count = list == 0 ? handles.size() : std::min<Word>(handles.size(), room);
    for (Word i = 0; list != 0 && i < room; ++i) {
        Pointer<Word>(*context.host, list + i * sizeof(Word))
            .write(i < count ? handles[static_cast<std::size_t>(i)] : 0);
    }
    return count;
}

/// `edges` is a list of cudaGraphEdgeData, which here are all zeros.
void give_nodes(Context& context, const std::vector<Word>& nodes, Address list, Address edges,
                Pointer<Word> count) {
    const Word room = list == 0 ? 0 : count.read();
    give_handles(context, {}, edges, room);
    count.write(give_handles(context, nodes, list, room));
}

std::vector<Word> nodes_where(const Graph& graph,
                              const std::function<bool(const Node&)>& is_wanted) {
    std::vector<Word> handles;
    for (const auto& [handle, node] : graph.nodes) {
        if (is_wanted(node)) {
            handles.push_back(handle);
        }
    }
    return handles;
}

template <bool kRootsOnly>
void list_nodes(Context& context, Word graph, Address list, Pointer<Word> count) {
    const auto is_wanted = [](const Node& node) {
        return !kRootsOnly || node.dependencies.empty();
    };
    give_nodes(context, nodes_where(context.device.graphs.graph(graph), is_wanted), list, 0, count);
}

void cudaGraphNodeGetDependencies(Context& context, Word node, Address list, Address edges,
                                  Pointer<Word> count) {
    give_nodes(context, node_of(context, node).dependencies, list, edges, count);
}

void cudaGraphNodeGetDependentNodes(Context& context, Word node, Address list, Address edges,
                                    Pointer<Word> count) {
    const auto follows = [node](const Node& other) {
        return std::ranges::count(other.dependencies, node) != 0;
    };
    give_nodes(context, nodes_where(context.device.graphs.owner_of(node), follows), list, edges,
               count);
}

void cudaGraphGetEdges(Context& context, Word graph, Address from, Address to, Address edges,
                       Pointer<Word> count) {
    std::vector<Word> earlier;
    std::vector<Word> later;
    for (const auto& [handle, node] : context.device.graphs.graph(graph).nodes) {
        earlier.insert(earlier.end(), node.dependencies.begin(), node.dependencies.end());
        later.resize(earlier.size(), handle);
    }
    give_handles(context, later, to, to == 0 ? 0 : count.read());
    give_nodes(context, earlier, from, edges, count);
}

}  // namespace

void add_node_calls(CallTable& table) {
    table.insert(
        {WARPSCOPE_CALL(cudaGraphDestroyNode),
         WARPSCOPE_CALL(cudaGraphNodeGetType),
         WARPSCOPE_CALL(cudaGraphNodeSetEnabled),
         WARPSCOPE_CALL(cudaGraphNodeGetEnabled),
         WARPSCOPE_CALL(cudaGraphNodeGetDependencies),
         WARPSCOPE_CALL(cudaGraphNodeGetDependentNodes),
         WARPSCOPE_CALL(cudaGraphGetEdges),
         {"cudaGraphGetNodes", unpack<list_nodes<false>>},
         {"cudaGraphGetRootNodes", unpack<list_nodes<true>>},
         {"cudaGraphAddDependencies", unpack<change_edges<true>>},
         {"cudaGraphRemoveDependencies", unpack<change_edges<false>>},
         {"cudaGraphAddKernelNode", unpack<NodeCalls<kernel_work>::add>},
         {"cudaGraphKernelNodeSetParams", unpack<NodeCalls<kernel_work>::set>},
         {"cudaGraphExecKernelNodeSetParams", unpack<NodeCalls<kernel_work>::set_in_executable>},
         {"cudaGraphAddMemcpyNode", unpack<NodeCalls<volume_work>::add>},
         {"cudaGraphMemcpyNodeSetParams", unpack<NodeCalls<volume_work>::set>},
         {"cudaGraphExecMemcpyNodeSetParams", unpack<NodeCalls<volume_work>::set_in_executable>},
         {"cudaGraphAddMemcpyNode1D", unpack<NodeCalls<copy_work>::add>},
         {"cudaGraphMemcpyNodeSetParams1D", unpack<NodeCalls<copy_work>::set>},
         {"cudaGraphExecMemcpyNodeSetParams1D", unpack<NodeCalls<copy_work>::set_in_executable>},
         {"cudaGraphAddMemsetNode", unpack<NodeCalls<fill_work>::add>},
         {"cudaGraphMemsetNodeSetParams", unpack<NodeCalls<fill_work>::set>},
         {"cudaGraphExecMemsetNodeSetParams", unpack<NodeCalls<fill_work>::set_in_executable>},
         {"cudaGraphAddHostNode", unpack<NodeCalls<host_work>::add>},
         {"cudaGraphHostNodeSetParams", unpack<NodeCalls<host_work>::set>},
         {"cudaGraphExecHostNodeSetParams", unpack<NodeCalls<host_work>::set_in_executable>},
         {"cudaGraphAddChildGraphNode", unpack<NodeCalls<child_work>::add>},
         {"cudaGraphAddEmptyNode", unpack<NodeCalls<empty_work>::add>},
         {"cudaGraphAddEventRecordNode", unpack<NodeCalls<event_work<RecordWork>>::add>},
         {"cudaGraphAddEventWaitNode", unpack<NodeCalls<event_work<WaitWork>>::add>}});
}

}  // namespace warpscope::runtime
