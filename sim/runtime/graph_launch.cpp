#include "runtime/graph_launch.h"

#include "runtime/copy.h"
#include "runtime/events.h"
#include "runtime/launch.h"

namespace warpscope::runtime {
namespace {

bool reads_plain_memory(Context& context, const CopyWork& work) {
    return !work.pieces.empty() &&
           context.buffers.kind_at(work.pieces[0].from.address) == MemoryKind::Plain;
}

/// Splits a launch into steps, each of which is postponed before its first command or not at all.
/// Streams go by their handles.
class GraphPlanner {
public:
    GraphPlanner(Context& context, Executable& executable)
        : context_(context), executable_(executable) {}

    /// A launch also follows the last one of the same graph, in whatever stream that was.
    void plan(Word stream) {
        step([&context = context_, after = executable_.last_end, number = number_of(stream)] {
            context.buffers.send_managed_changes();
            add_mark(context, number, after);
        });
        add(executable_.graph, stream);
        step([&context = context_, &end = executable_.last_end, number = number_of(stream)] {
            end = add_mark(context, number);
        });
    }

private:
    /// Where a mark will be in the log, once its step has run.
    using Mark = std::shared_ptr<std::size_t>;

    void step(std::function<void()> action) {
        context_.device.graphs.steps.push_back(std::move(action));
    }
    std::uint32_t number_of(Word stream) const { return context_.queue.stream(stream); }

    Mark mark(Word stream) {
        Mark place = std::make_shared<std::size_t>();
        step([&context = context_, place, number = number_of(stream)] {
            *place = add_mark(context, number);
        });
        return place;
    }
    void await(const Mark& place, Word stream) {
        step([&context = context_, place, number = number_of(stream)] {
            add_mark(context, number, *place);
        });
    }

    Word new_branch() {
        constexpr unsigned kNonBlocking = 1;
        if (branches_ == executable_.streams.size()) {
            executable_.streams.push_back(context_.queue.create_stream(kNonBlocking));
        }
        return executable_.streams[branches_++];
    }

    /// Gives each node the stream of a dependency that no other node has followed yet.
    std::map<Word, Word> streams_for(const Graph& graph, const std::vector<Word>& order,
                                     Word stream) {
        std::map<Word, Word> streams;
        std::set<Word> followed;
        for (const Word handle : order) {
            const std::vector<Word>& before = graph.nodes.at(handle).dependencies;
            const auto open =
                std::ranges::find_if(before, [&](Word node) { return !followed.contains(node); });
            if (open != before.end()) {
                followed.insert(*open);
                streams[handle] = streams.at(*open);
            } else {
                streams[handle] = handle == order[0] ? stream : new_branch();
            }
        }
        return streams;
    }

    /// An H100 read such memory before the host node had written it. Here the order is kept.
    void warn_of_early_reads(const Graph& graph, const std::vector<Word>& order) {
        std::set<Word> from_host_on;
        for (const Word handle : order) {
            const Node& node = graph.nodes.at(handle);
            const bool follows_host = std::ranges::any_of(
                node.dependencies, [&](Word before) { return from_host_on.contains(before); });
            if (follows_host || std::holds_alternative<HostFunction>(node.work)) {
                from_host_on.insert(handle);
            }
            const auto* work = std::get_if<CopyWork>(&node.work);
            if (follows_host && work != nullptr && reads_plain_memory(context_, *work)) {
                context_.host->warn(
                    "this graph copies from pageable memory after a host node, and a card can read "
                    "that memory before the node has run; pinned memory keeps the order");
            }
        }
    }

    void add(const Graph& graph, Word stream) {
        const std::vector<Word> order = graph.in_order();
        warn_of_early_reads(graph, order);
        const std::map<Word, Word> streams = streams_for(graph, order, stream);
        const bool forks =
            std::ranges::any_of(streams, [&](const auto& entry) { return entry.second != stream; });
        const Mark start = forks ? mark(stream) : nullptr;
        std::map<Word, Mark> ends;
        std::map<Word, Mark> last_in;
        for (const Word handle : order) {
            const Node& node = graph.nodes.at(handle);
            const Word own = streams.at(handle);
            if (node.dependencies.empty() && own != stream) {
                await(start, own);
            }
            for (const Word dependency : node.dependencies) {
                if (streams.at(dependency) != own) {
                    await(ends.at(dependency), own);
                }
            }
            if (node.is_enabled) {
                std::visit([&](const auto& work) { add(work, own); }, node.work);
            }
            last_in[own] = ends[handle] = forks ? mark(own) : nullptr;
        }
        for (const auto& [branch, end] : last_in) {
            if (branch != stream) {
                await(end, stream);
            }
        }
    }

    void add(const std::shared_ptr<const Graph>& child, Word stream) { add(*child, stream); }
    static void add(std::monostate /*empty*/, Word /*stream*/) {}

    void add(const KernelWork& work, Word stream) {
        step([&context = context_, &work, number = number_of(stream)] {
            KernelWork own = work;
            own.request.is_in_graph = true;
            submit_launch(context, std::move(own), number);
        });
    }
    void add(const HostFunction& work, Word stream) {
        step([&context = context_, &work, number = number_of(stream)] {
            add_host_function(context, work, number);
        });
    }
    void add(const WaitWork& work, Word stream) {
        step([&context = context_, work, number = number_of(stream)] {
            await_event(context, work.event, number);
        });
    }
    void add(const RecordWork& work, Word stream) {
        step([&context = context_, work, number = number_of(stream)] {
            record_event(context, work.event, number);
        });
    }

    /// A copy reads plain memory as it is queued, and a host node before it may write that.
    void add(const CopyWork& work, Word stream) {
        step([&context = context_, &work, stream] {
            if (!context.queue.functions().empty() && reads_plain_memory(context, work)) {
                context.queue.require_turn(context.queue.stream(stream));
            }
            copy(context, work.pieces, work.direction, stream);
        });
    }

    /// The GPU fills with one byte, so an element whose bytes differ takes a fill for each.
    void add(const FillWork& work, Word stream) {
        const unsigned size = work.element_bytes;
        const auto byte = [&](unsigned i) {
            return static_cast<int>(work.value >> (8 * i) & 0xff);
        };
        const bool is_uniform =
            byte(0) == byte(size - 1) && (size < 4 || (byte(0) == byte(1) && byte(0) == byte(2)));
        for (unsigned i = 0; i < (is_uniform ? 1 : size); ++i) {
            std::vector<Rows> pieces;
            for (const Rows& rows : work.pieces) {
                for (Bytes row = 0; !is_uniform && row < rows.count; ++row) {
                    pieces.push_back({rows.row(row) + i, 1, rows.bytes / size, size});
                }
            }
            step([&context = context_, all = is_uniform ? work.pieces : pieces, value = byte(i),
                  stream] { fill(context, all, value, stream); });
        }
    }

    Context& context_;
    Executable& executable_;
    std::size_t branches_ = 0;
};

}  // namespace

void launch_graph(Context& context, Executable& executable, Word stream) {
    std::deque<std::function<void()>>& steps = context.device.graphs.steps;
    try {
        if (steps.empty()) {
            GraphPlanner(context, executable).plan(stream);
        }
        for (; !steps.empty(); steps.pop_front()) {
            context.queue.postpone_if_waiting();
            steps.front()();
        }
    } catch (const Refusal&) {
        steps.clear();
        throw;
    }
}

}  // namespace warpscope::runtime
