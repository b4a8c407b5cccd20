// Graphs: work that is kept, with the order among it, to be launched later.
#pragma once

#include <deque>
#include <functional>
#include <variant>

#include "runtime/host.h"

namespace warpscope::runtime {

struct Graph;

struct KernelWork {
    LoadedKernel kernel;
    LaunchRequest request;
    SourceLocation where;
    bool is_cooperative = false;
    std::optional<Dim3> cluster = {};  ///< That its attribute asks for.
};

struct CopyWork {
    std::vector<Copy> pieces;
    unsigned direction = 0;
};

struct FillWork {
    std::vector<Rows> pieces;
    std::uint32_t value = 0;
    unsigned element_bytes = 1;
};

struct WaitWork {
    Word event = 0;
};

struct RecordWork {
    Word event = 0;
};

/// In the order of cudaGraphNodeType.
using Work = std::variant<KernelWork, CopyWork, FillWork, HostFunction,
                          std::shared_ptr<const Graph>, std::monostate, WaitWork, RecordWork>;

struct Node {
    Work work;
    std::vector<Word> dependencies;
    bool is_enabled = true;
};

struct Graph {
    std::map<Word, Node> nodes;  ///< By handle, which is the order in which they were added.

    /// Each comes after its dependencies. Those on a cycle are left out.
    std::vector<Word> in_order() const;
    /// These nodes, and all that they depend on.
    std::set<Word> ancestors(std::vector<Word> open) const;
};

/// What cudaGraphInstantiate makes. Its nodes keep their handles.
struct Executable {
    Graph graph;
    Word flags = 0;
    std::vector<Word> streams = {};            ///< For its branches.
    std::optional<std::size_t> last_end = {};  ///< The mark after its latest launch.
};

/// What the next work of a stream that is being captured would follow.
struct CapturePoint {
    Word graph = 0;
    std::vector<Word> nodes = {};
};

struct Capture {
    /// cudaStreamCaptureMode.
    enum Mode : std::uint32_t { kGlobal, kThreadLocal, kRelaxed };

    std::uint32_t origin = 0;  ///< The stream that began it.
    Mode mode = kGlobal;
    Word thread = 0;
    bool is_invalid = false;
};

struct Graphs {
    /// Each throws Refusal for a handle that names nothing.
    Graph& graph(Word handle);
    Graph& owner_of(Word node);
    Executable& executable(Word handle);
    /// Returns the node's handle.
    Word add_node(Word handle, Node node);

    Word last_handle = 0;
    std::map<Word, Graph> graphs;
    std::map<Word, Executable> executables;
    std::map<Word, Capture> captures;  ///< By graph.
    std::map<std::uint32_t, CapturePoint> captured_streams;
    std::map<Word, Capture::Mode> thread_modes;
    /// What is left of the launch in hand, which may have to wait for the GPU part of the way.
    std::deque<std::function<void()>> steps;
};

}  // namespace warpscope::runtime
