// Every number that describes a GPU. A setting's key is its member's path, such as `sm.count`.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpscope {

struct ChipConfig {
    std::uint32_t clock_mhz = 0;              ///< SMs, interconnect and L2.
    std::uint32_t launch_latency_cycles = 0;  ///< From a launch's start to its first block.
    std::uint32_t memory_mib = 0;             ///< Device memory.
};

struct SmConfig {
    std::uint32_t count = 0;
    std::uint32_t schedulers = 0;  ///< Warp slot w belongs to scheduler w % schedulers.
    std::uint32_t simd_width = 0;  ///< A warp holds any unit for at least 32 / simd_width cycles.
    std::uint32_t max_threads = 0;
    std::uint32_t max_blocks = 0;
    std::uint32_t max_threads_per_block = 0;
    std::uint32_t registers = 0;
    std::uint32_t max_registers_per_thread = 0;
    std::uint32_t register_allocation_unit = 0;  ///< A warp's registers round up to this.
    std::uint32_t register_partitions = 0;       ///< A warp's registers lie within one of these.
    std::uint32_t instruction_buffer_entries = 0;
};

/// A kind of execution unit. Scheduler s issues to unit s % count.
struct UnitConfig {
    std::uint32_t count = 0;
    std::uint32_t latency_cycles = 0;   ///< From issue to the issue of a dependent instruction.
    std::uint32_t interval_cycles = 0;  ///< From issue until the unit takes another warp.
};

struct UnitsConfig {
    UnitConfig integer;
    UnitConfig fp32;
    UnitConfig fp64;
    UnitConfig sfu;
    UnitConfig divide;  ///< Division, remainder and exact roots, which hardware runs as sequences.
    UnitConfig branch;  ///< Its latency runs from issue until fetch may follow the branch.
};

struct LoadStoreConfig {
    std::uint32_t queue_instructions = 0;  ///< Issued, and not yet through the L1 or the banks.
};

struct SharedConfig {
    std::uint32_t size_bytes = 0;  ///< Per SM.
    std::uint32_t max_bytes_per_block = 0;
    std::uint32_t reserved_bytes_per_block = 0;
    std::uint32_t allocation_unit_bytes = 0;
    std::uint32_t banks = 0;           ///< Each four bytes wide. A power of two, at most 32.
    std::uint32_t latency_cycles = 0;  ///< Load to use, without conflicts.
};

struct InstructionCacheConfig {
    std::uint32_t size_bytes = 0;
    std::uint32_t ways = 0;
    std::uint32_t instruction_bytes = 0;  ///< A power of two.
};

struct L1Config {
    std::uint32_t size_bytes = 0;
    std::uint32_t ways = 0;
    std::uint32_t latency_cycles = 0;  ///< Load to use, on a hit. A miss pays it too.
    std::uint32_t mshrs = 0;           ///< Lines that can be awaited at once.
    std::uint32_t mshr_merges = 0;     ///< Requests that can wait on one line, the first included.
    std::uint32_t miss_queue_requests = 0;
    bool sectored = false;     ///< A miss fetches the sectors asked for, not the whole line.
    bool write_evict = false;  ///< A store drops the line; otherwise it updates it.
    bool unified = false;      ///< Shared memory in use is taken out of `size_bytes`, by ways.
};

struct InterconnectConfig {
    std::uint32_t latency_cycles = 0;  ///< One way. Also the length of an epoch.
    std::uint32_t flit_bytes = 0;      ///< Data that a port moves in a cycle.
    std::uint32_t queue_packets = 0;   ///< A sender's credits: packets sent and not yet taken.
    bool ideal = false;                ///< Unlimited bandwidth and credits, at the same latency.
};

struct L2Config {
    std::uint32_t size_bytes = 0;  ///< All slices together.
    std::uint32_t slices_per_channel = 0;
    std::uint32_t ways = 0;
    std::uint32_t latency_cycles = 0;  ///< From taking a request, or a fill, to its reply.
    std::uint32_t mshrs = 0;           ///< Per slice.
    std::uint32_t mshr_merges = 0;
    std::uint32_t queue_requests = 0;  ///< Per slice, towards DRAM and towards the interconnect.
    std::uint32_t atomic_cycles = 0;   ///< A slice's time for each atomic on one address.
};

/// In DRAM clocks, under their JEDEC names.
struct DramTiming {
    std::uint32_t cl = 0;
    std::uint32_t cwl = 0;
    std::uint32_t rcd = 0;
    std::uint32_t rp = 0;
    std::uint32_t ras = 0;
    std::uint32_t rc = 0;
    std::uint32_t rrd = 0;
    std::uint32_t ccd_s = 0;  ///< Also the time that one burst holds the data bus.
    std::uint32_t ccd_l = 0;
    std::uint32_t wr = 0;
    std::uint32_t wtr = 0;
    std::uint32_t rtp = 0;
};

enum class DramPolicy : std::uint8_t { RowHitFirst, Fifo };

struct DramConfig {
    std::uint32_t clock_mhz = 0;  ///< The command clock.
    std::uint32_t channels = 0;
    std::uint32_t banks = 0;             ///< Per channel, at most 64.
    std::uint32_t bank_groups = 0;       ///< Bank b is in group b % bank_groups.
    std::uint32_t row_bytes = 0;         ///< A power of two.
    std::uint32_t burst_bytes = 0;       ///< 32, 64 or 128.
    std::uint32_t interleave_bytes = 0;  ///< Consecutive bytes in one L2 slice. A power of two.
    std::uint32_t queue_requests = 0;    ///< Per controller.
    std::uint32_t controller_latency_cycles = 0;  ///< Core cycles from the last burst to the L2.
    DramPolicy policy = DramPolicy::RowHitFirst;
    DramTiming timing;
};

struct LoweringConfig {
    bool optimise = true;
};

struct GpuConfig {
    std::string name;
    std::string summary;

    ChipConfig chip;
    SmConfig sm;
    UnitsConfig unit;
    LoadStoreConfig load_store;
    SharedConfig shared;
    InstructionCacheConfig icache;
    L1Config l1;
    InterconnectConfig interconnect;
    L2Config l2;
    DramConfig dram;
    LoweringConfig lowering;

    /// Values given to the parameters that schedulers declare, by key.
    std::map<std::string, std::uint32_t, std::less<>> parameters;
};

}  // namespace warpscope
