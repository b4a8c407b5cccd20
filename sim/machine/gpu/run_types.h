// How a run is set up, and what comes out of it.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "counters/breakdown.h"
#include "counters/counters.h"
#include "functional/fault.h"
#include "functional/paged_bytes.h"
#include "gpu/occupancy.h"
#include "isa/program.h"
#include "reports/run.h"
#include "reports/what_if.h"

namespace warpscope {

/// Some of a run's launches: those in any of the ranges, and those of any of the kernels.
struct LaunchSelection {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges = {};  ///< Inclusive, from 1.
    std::vector<std::string> kernels = {};

    /// Such as "1-3,7,20-,reduce". Throws InputError.
    static LaunchSelection parse(std::string_view text);
    /// `number` counts from 0.
    bool includes(std::uint32_t number, const Kernel& kernel) const;
};

struct RunOptions {
    std::string scheduler = "gto";
    std::uint64_t seed = 1;
    bool functional = false;
    /// In functional mode, a limit on warp instructions. Without it, a run stops when no warp has
    /// finished for a long time.
    std::optional<Cycle> max_cycles = {};
    unsigned threads = 1;
    /// Steps every part in every cycle. Slow; tests use it to prove that idle skipping is exact.
    bool tick_everything = false;
    /// Keeps every DRAM command, for `Gpu::dram_trace`.
    bool trace_dram = false;
    /// Also faults on races, uninitialised reads and barriers in divergent code.
    bool check = false;
    /// The other launches run functionally, and take no time.
    std::optional<LaunchSelection> timed = {};
    /// Times only a part of a large launch, and some of a run of like launches.
    bool sample = false;
    /// `threads` is then the most, and the host's clock decides how many are used.
    bool adapt_threads = false;
    /// Keeps the beginnings of a few launches, for `Gpu::snapshots`. No checkpoint holds them.
    bool keep_launches = false;
    WhatIf what_if = {};
    /// A load from just outside its buffer or array gives 0 and a warning, and not a fault.
    bool forgive_reads = false;
    /// Above 0, each timed launch gets a Breakdown with intervals of this length. Not with
    /// `sample`.
    Cycle breakdown_cycles = 0;
};

/// What is known of a launch without its counters.
struct LaunchOutline {
    const Kernel* code = nullptr;
    Dim3 grid;
    Dim3 block;
    Cycle start_cycle = 0;
    Cycle cycles = 0;   ///< Launch latency included.
    Cycle latency = 0;  ///< From its start to its first block.
    std::uint32_t stream = 0;
    std::uint32_t number = 0;  ///< In the order that the host made the launches.
    bool finished = false;
    bool timed = true;
    /// Those that sampling left out. With any, the cycles and what the timing counts are estimates.
    Count untimed_blocks = 0;

    Cycle busy_cycles() const { return cycles - std::min(cycles, latency); }
    bool is_estimate() const { return untimed_blocks != 0; }
    const Kernel& kernel() const { return *code; }

    /// For packing, and not for a checkpoint: it holds an address.
    void archive(auto& keep) {
        keep.bytes(static_cast<void*>(&code), sizeof(void*));
        keep(grid, block, start_cycle, cycles, latency, stream, number, finished, timed,
             untimed_blocks);
    }
};

/// One launch, finished or so far.
struct LaunchResult : LaunchOutline {
    std::shared_ptr<const Program> program;
    Occupancy occupancy;
    Counters counters;
    Bytes shared_bytes = 0;     ///< That a block asks for, static and dynamic.
    SourceLocation where = {};  ///< Of the launch, in the host's code or a workload.
    std::vector<std::byte> parameters = {};
    /// Once it has finished, if the options ask for it.
    std::shared_ptr<Breakdown> breakdown = {};

    /// Likewise, without the program and the breakdown. What varies in length comes last.
    void archive(auto& keep) {
        LaunchOutline::archive(keep);
        // Field by field, since packing compares bytes and would read the padding.
        keep(occupancy.registers, occupancy.blocks_per_sm, occupancy.theoretical, occupancy.limiter,
             occupancy.shared_bytes_per_block, occupancy.registers_per_block,
             occupancy.shared_bytes_per_sm);
        keep(shared_bytes, parameters, where.line, where.column, counters, where.file);
    }
};

/// One copy over the host link that has begun.
struct TransferResult {
    std::string buffer;
    bool to_device = true;
    Bytes bytes = 0;
    std::uint32_t stream = 0;
    Cycle start_cycle = 0;
    Cycle cycles = 0;
    Address address = 0;
    SourceLocation where = {};
    Address host = 0;         ///< 0 if it is not known.
    std::string digest = {};  ///< Of what goes to the device, in a timed run.

    void archive(auto& keep) {
        keep(to_device, bytes, stream, start_cycle, cycles, address, where.line, where.column, host,
             digest, where.file, buffer);
    }
};

/// What a mark or a copy from the device hands to the host.
struct Delivery {
    std::size_t command = 0;
    Cycle cycle = 0;  ///< By the wall clock.
    std::shared_ptr<const PagedBytes> data = {};
};

struct BlockRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

/// A stretch of a launch's time, and what was counted in it.
struct Stretch {
    Cycle cycles = 0;
    Counters counters = {};

    void archive(auto& keep) { keep(cycles, counters); }
};

/// How a machine reports the end of a launch.
struct FinishedLaunch {
    std::uint32_t index = 0;  ///< In the order in which launches began.
    Cycle end = 0;
    Counters counters;
    std::vector<BlockRange> skipped = {};
    Stretch steady = {};  ///< What stands for those.
    std::shared_ptr<Breakdown> breakdown = {};
};

}  // namespace warpscope
