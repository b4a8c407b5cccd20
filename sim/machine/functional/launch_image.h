// Everything about a launch that never changes while it runs. Snapshots and SMs share one.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "functional/compaction_plan.h"
#include "functional/operation.h"
#include "isa/program.h"
#include "reports/what_if.h"

namespace warpscope {

class DeviceMemory;

struct LaunchRequest {
    std::size_t kernel = 0;  ///< An index into the program's kernels.
    Dim3 grid;
    Dim3 block;
    std::vector<std::byte> parameters;  ///< Laid out as the kernel declares them.
    Bytes dynamic_shared_bytes = 0;
    std::optional<std::uint32_t> registers;  ///< Overrides the allocator's count.
    std::uint32_t stream = 0;  ///< Stream 0 waits for all the others, and they for it.
    Address heap = 0;  ///< The buffer for malloc. The log supplies one if the kernel needs it.
    Address grid_barrier = 0;  ///< Two words for the blocks of a cooperative launch to meet at.
    bool is_in_graph = false;
    std::optional<std::uint32_t> carve_out_percent = {};  ///< That the program prefers.
    std::optional<Dim3> cluster = {};  ///< In blocks. Without it, the kernel's own if it has one.

    bool operator==(const LaunchRequest&) const = default;
};

inline constexpr unsigned kMaxClusterBlocks = 16;

/// None unless the launch or its kernel asks for clusters.
inline std::optional<Dim3> cluster_of(const LaunchRequest& request, const Kernel& kernel) {
    return request.cluster ? request.cluster : kernel.required_cluster;
}

/// The launches that kernels make are numbered from here, and the host's from 0.
inline constexpr std::uint32_t kFirstChildNumber = 1U << 30;

struct LaunchImage {
    /// `addresses` holds the address of each of the program's variables.
    LaunchImage(std::shared_ptr<const Program> loaded, LaunchRequest launch,
                std::span<const Address> addresses, std::uint32_t launch_number = 0);

    /// The values of those constants that lie in constant memory, for `bind`.
    std::vector<std::uint64_t> read_constants(const DeviceMemory& memory) const;
    void bind(std::vector<std::uint64_t> values);

    /// Its blocks follow the plan, if there is one and they can gain from it.
    void compact_by(const std::shared_ptr<const CompactionPlan>& plan);

    /// The block that is started `index`th. A cluster's blocks start together, by rank.
    Dim3 block_at(std::uint64_t index) const;

    std::shared_ptr<const Program> program;
    LaunchRequest request;
    std::vector<Address> variables;
    const Kernel& kernel;
    std::uint32_t number;  ///< Its place among the launches, in the order that the host made them.
    unsigned warps_per_block;
    std::uint32_t shared_bytes;  ///< Static and dynamic.
    Dim3 cluster;
    unsigned cluster_blocks;
    bool has_cluster_barrier;
    bool sends_mail;             ///< Its blocks may reach each other.
    SourceLocation launched_at;  ///< Stands in for lines of our own library in a fault.

    std::vector<Row> constants;
    std::vector<std::uint64_t> from_memory;
    std::vector<Operation> operations;                 ///< By PC.
    std::vector<std::array<Row, 3>> thread_ids;        ///< By warp of the block, then axis.
    std::shared_ptr<const CompactionPlan> compaction;  ///< Null unless its blocks compact.

    // For a launch that has a cost taken away.
    WhatIf::Change change = WhatIf::Change::None;
    std::vector<bool> changed;  ///< By PC. Empty in any other launch.
    std::uint32_t repeats = 1;  ///< How often the grid is run.
};

}  // namespace warpscope
