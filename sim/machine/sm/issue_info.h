// What the pipeline needs to know about each instruction, worked out once for a kernel.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "config/gpu_config.h"
#include "functional/compaction_plan.h"
#include "isa/program.h"
#include "isa/unit.h"
#include "sm/code_marks.h"

namespace warpscope {

/// Not for the queued units, whose timing comes from their queues and caches.
const UnitConfig& config_of(const GpuConfig& config, Unit unit);

/// What one wgmma takes.
struct WarpgroupTimes {
    std::uint32_t cycles = 0;
    std::uint32_t in_units = 0;  ///< The part for which it needs the tensor units,
    std::uint32_t in_banks = 0;  ///< and the banks of shared memory.
};
WarpgroupTimes warpgroup_times(const GpuConfig& config, const Instruction& instruction);

struct alignas(64) IssueInfo {
    Unit unit = Unit::Integer;
    bool stops_fetch = false;  ///< Fetch cannot see past it.
    bool is_plain = false;     ///< It computes on the warp's registers, in a fixed time.
    std::uint8_t written_count = 0;
    std::uint8_t operand_count = 0;
    // These two are by whether the reuse cache holds what it may.
    std::array<std::uint8_t, 2> read_count = {};
    std::array<bool, 2> conflicts =
        {};  ///< It wants more from a bank than that delivers in a cycle.
    /// One for each register that it collects, those that may be reused last.
    std::array<std::uint8_t, 5> read_banks = {};
    bool commits_copies : 1 = false;
    bool shuffles : 1 = false;    ///< Through the banks of shared memory.
    bool may_signal : 1 = false;  ///< It uses an mbarrier.
    bool moves_tile : 1 = false;  ///< An ldmatrix or an stmatrix.
    bool is_branch : 1 = false;
    std::uint16_t interval = 0;  ///< For which it holds its unit.
    std::uint16_t latency = 0;
    Line line = 0;
    Pc run_end = 0;    ///< After the first from here on that stops fetch.
    Pc fetch_end = 0;  ///< Likewise, or the end of its line if that comes sooner.
    /// Scoreboard entries, one for each row and predicate, those written first.
    const std::uint16_t* operands = nullptr;
    // The first few of those, padded with spare entries, so that most instructions need no loop.
    std::array<std::uint16_t, 4> first_touched = {};
    std::array<std::uint16_t, 2> first_written = {};
    std::array<std::uint16_t, 4> first_rows = {};  ///< Those worth asking the host for.
    std::uint16_t address = 0;                     ///< As a Requester has it.

    std::span<const std::uint16_t> written() const { return {operands, written_count}; }
    std::span<const std::uint16_t> touched() const { return {operands, operand_count}; }
};

/// After a warp's own in the scoreboard: one that is never written, and one that is never read.
inline constexpr std::uint32_t kSpareEntries = 2;

/// When an instruction takes no time.
enum class Waiver : std::uint8_t { Never, Always, OffItsPath };

struct DecodedKernel {
    DecodedKernel(const GpuConfig& config, const Kernel& kernel, Line code_line);
    DecodedKernel(const DecodedKernel&) = delete;
    DecodedKernel& operator=(const DecodedKernel&) = delete;
    ~DecodedKernel() = default;

    /// Gives an instruction of fixed latency to another such unit.
    void move(const GpuConfig& config, const Instruction& instruction, Pc pc, Unit unit);
    /// From now on, nothing waits for what the instruction writes.
    void forget_results(Pc pc);

    std::vector<IssueInfo> instructions;
    std::vector<Waiver> waivers;  ///< Empty unless a cost is taken away.
    std::vector<CodeMarks> marks;
    std::shared_ptr<const CompactionPlan> compaction;  ///< Null unless the SMs compact.
    std::vector<std::uint16_t> operands;               ///< What the instructions point into.
    std::uint32_t scoreboard_entries;
    unsigned units = 0;  ///< A bit for each kind that it uses.
    Line first_line;     ///< Where the code lies in memory.
    Line end_line;
};

}  // namespace warpscope
