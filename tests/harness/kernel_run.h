// Runs a few lines of PTX on a GPU whose timing is easy to work out by hand.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "gpu/gpu.h"

namespace warpscope::test {

using Words = std::vector<std::uint32_t>;
using Cycles = std::vector<Cycle>;

/// A load's way out and back: 10 + 10 in the interconnect, 10 in the L2 and 10 in the L1.
inline constexpr Cycle kL2Hit = 40;

/// Leaves the buffer's address in %rd0, the thread's number in the grid in %r0, and the address
/// of that thread's word in %rd1.
inline constexpr const char* kPrologue = R"(
    ld.param.u64 %rd0, [data];
    mov.u32 %r0, %ctaid.x; mov.u32 %r61, %ntid.x; mov.u32 %r62, %tid.x;
    mad.lo.u32 %r0, %r0, %r61, %r62;
    mad.wide.u32 %rd1, %r0, 4, %rd0;
)";

/// A module with the kernel `k(data)`. The body starts on line 2.
std::string module_with(const std::string& body, const std::string& functions = "");

struct Issue {
    Cycle cycle = 0;
    unsigned sm = 0;
    unsigned slot = 0;
    Pc pc = 0;
};

struct Outcome {
    Gpu gpu;
    Allocation buffer;
    std::vector<Issue> issues;  ///< Filled in by `trace` alone.

    Words words() const;
    Counters counters() const { return gpu.launch(0).counters; }
    InstructionCounters total() const { return counters().total(); }
    /// The fault's text, or nothing.
    std::string fault() const {
        return gpu.status() == RunStatus::Faulted ? gpu.fault().text() : "";
    }

    /// Counted from the first issue.
    Cycles issue_cycles() const;
    std::vector<unsigned> issue_slots() const;
    std::vector<Pc> issue_pcs() const;
    /// When the instruction issued, each time that it did.
    Cycles cycles_of(Pc pc) const;
    /// From the first issue of the instruction to that of the next.
    Cycle wait_after(Pc pc) const { return cycles_of(pc + 1).at(0) - cycles_of(pc).at(0); }
};

/// The GPU is `mini` with one SM and PTX timed as written. A line of code holds 128 instructions
/// and a buffer 8, so fetch stays out of the way. Its latencies, in cycles:
///   integer 4, SFU 12 (every 4), branch 2, shared 8, L1 10, interconnect 10, L2 10,
///   DRAM controller 10, and at the same clock CL = RCD = RP = 10 with bursts of 2;
///   constant 6, texture 20 (8 lanes a cycle), tensor 16 (every 8).
struct KernelRun {
    std::string body;
    std::uint32_t threads = 32;
    std::uint32_t blocks = 1;
    std::vector<std::string> set = {};
    Words data = Words(1024);
    RunOptions options = {};
    std::string gpu = {};                 ///< A preset to use as it is, in place of the one above.
    std::string functions = {};           ///< PTX to go before the kernel, on one line with it.
    std::optional<Texture> texture = {};  ///< Texture object 1, a view of the data.
    std::uint32_t rows_of_blocks = 1;
    std::optional<Dim3> cluster = {};

    /// Ready to run, at cycle 0.
    Outcome start() const;
    Outcome run() const;
    /// Runs a cycle at a time, noting every issue.
    Outcome trace() const;
};

/// The message of the InputError that `action` throws, or nothing.
template <class Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

template <class T>
std::vector<T> values_in(const Gpu& gpu, const Allocation& buffer) {
    const std::vector<std::byte> bytes = gpu.read(buffer);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

/// The JSON of `warpscope run`, with the host's part zeroed.
std::string json_of(const Gpu& gpu);

}  // namespace warpscope::test
