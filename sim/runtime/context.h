// What the runtime's calls work on, and how a function becomes one of them.
#pragma once

#include <cstring>

#include "runtime/buffers.h"
#include "runtime/channel_format.h"
#include "runtime/graph.h"
#include "runtime/pools.h"

namespace warpscope::runtime {

struct Event {
    bool is_timed = true;
    std::optional<std::size_t> command = {};    ///< That last recorded it.
    std::optional<Cycle> cycle = {};            ///< By the wall clock.
    std::optional<CapturePoint> captured = {};  ///< If it was last recorded in a capture.
};

/// What cudaResourceDesc holds for pitched memory.
struct Image {
    Address address;
    ChannelFormat format;
    Bytes width;  ///< In texels, or for linear memory in bytes.
    Bytes height;
    Bytes pitch;
};

/// A cudaArray_t. Its rows, and its slices or layers, lie together.
struct TexelArray {
    Image image;
    Bytes depth = 1;
    Bytes texel_bytes = 0;
    std::array<Bytes, 3> extent = {};  ///< As it was asked for.
    unsigned flags = 0;
};

/// What cudaFuncSetAttribute has said of a kernel's clusters.
struct ClusterChoices {
    std::array<std::uint32_t, 3> required = {};
    bool must_be_set = false;
    bool allows_non_portable = false;
    int scheduling_policy = 0;  ///< It is only read back.
};

/// What cudaFuncSetAttribute has set. As on an H100, it outlives cudaDeviceReset.
struct KernelChoices {
    std::map<const Kernel*, Bytes> dynamic_shared_bytes;  ///< Where a kernel has opted in.
    std::map<const Kernel*, int> carve_outs;
    std::map<const Kernel*, ClusterChoices> clusters;
};

/// What cudaDeviceReset puts back, besides memory and streams.
struct DeviceState {
    std::map<Word, Event> events;
    std::map<Word, TexelArray> arrays;
    std::map<Address, Address> registered;              ///< From each range's start to its end.
    std::map<std::uint32_t, Allocation> grid_barriers;  ///< By stream.
    Graphs graphs;
    Pools pools;

    bool is_registered(Address first, Address end) const {
        const auto after = registered.lower_bound(end);
        return after != registered.begin() && first < std::prev(after)->second;
    }

    // These are kept to be read back.
    std::map<Address, unsigned> host_flags;  ///< Of each pinned buffer.
    std::array<Word, 7> limits = {1024, 1 << 20, kDefaultHeapBytes, 2, 2048,
                                  64,   0};  ///< By cudaLimit.
    unsigned flags = 0;
    int cache_preference = 0;
};

struct Context {
    Context(CommandLog& commands, std::span<std::byte> mapping)
        : log(commands), config(log.config()), queue(log), buffers(log, queue, mapping) {}

    /// Ends the run, for what a GPU can do and the simulator cannot.
    [[noreturn]] void unsupported(std::string_view what) const;

    CommandLog& log;
    const GpuConfig& config;
    Queue queue;
    Buffers buffers;
    std::vector<Module> modules;
    DeviceState device;
    KernelChoices kernels;
    Word events_made = 0;
    Host* host = nullptr;  ///< That makes the call in hand.
};

/// A pointer of the program's. It is refused if it is null, before the call does anything.
template <class T>
class Pointer {
public:
    Pointer(Host& host, Address address) : host_(&host), address_(address) {
        if (address == 0) {
            throw Refusal{cudaErrorInvalidValue, "one of this call's pointers is null"};
        }
    }

    T read() const {
        T value;
        std::memcpy(&value, host_->read({address_, sizeof value}).data(), sizeof value);
        return value;
    }
    void write(const T& value) const {
        host_->write({address_, sizeof value}, std::as_bytes(std::span(&value, 1)));
    }

private:
    Host* host_;
    Address address_;
};

/// For a result that the program may do without, by passing a null pointer.
template <class T>
void write_if_wanted(Context& context, Address address, const T& value) {
    if (address != 0) {
        Pointer<T>(*context.host, address).write(value);
    }
}

using Call = void (*)(Context&, std::span<const Word>);
using CallTable = std::map<std::string_view, Call>;

template <class T>
T argument(Context& context, Word word) {
    if constexpr (std::is_class_v<T>) {
        return T(*context.host, word);
    } else {
        return static_cast<T>(word);
    }
}

/// A call is a function of the context and CUDA's parameters, which throws Refusal to fail. It may
/// leave out parameters at the end that change nothing here.
template <auto kFunction>
void unpack(Context& context, std::span<const Word> words) {
    [&]<class... Parameter>(void (*)(Context&, Parameter...)) {
        [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
            kFunction(context, argument<Parameter>(context, words[kIndex])...);
        }
        (std::index_sequence_for<Parameter...>());
    }(kFunction);
}

#define WARPSCOPE_CALL(name) \
    { #name, unpack < name> }

void add_device_calls(CallTable& table);
void add_stream_calls(CallTable& table);
void add_memory_calls(CallTable& table);
void add_copy_calls(CallTable& table);
void add_texture_calls(CallTable& table);
void add_kernel_calls(CallTable& table);
void add_tensor_map_calls(CallTable& table);
void add_pool_calls(CallTable& table);
void add_graph_calls(CallTable& table);
void add_node_calls(CallTable& table);

}  // namespace warpscope::runtime
