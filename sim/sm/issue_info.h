// What the pipeline needs to know about each instruction, worked out once for a launch.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "config/gpu_config.h"
#include "lower/program.h"

namespace warpscope {

enum class Unit : std::uint8_t { Integer, Fp32, Fp64, Sfu, Divide, Branch, LoadStore };
inline constexpr unsigned kUnitCount = static_cast<unsigned>(Unit::LoadStore) + 1;

/// Not for the load/store unit, whose timing comes from its queues.
const UnitConfig& config_of(const GpuConfig& config, Unit unit);

struct IssueInfo {
    Unit unit = Unit::Integer;
    /// Instructions from this one through the next that fetch cannot see past. At most 255.
    std::uint8_t run = 0;
    std::uint8_t written_count = 0;
    std::uint8_t operand_count = 0;
    /// Scoreboard entries, one for each row and predicate, those written first.
    std::array<std::uint16_t, 20> operands = {};

    bool stops_fetch() const { return run == 1; }
    std::span<const std::uint16_t> written() const { return {operands.data(), written_count}; }
    std::span<const std::uint16_t> touched() const { return {operands.data(), operand_count}; }
};

struct DecodedKernel {
    DecodedKernel(const Kernel& kernel, Line code_line);

    std::vector<IssueInfo> instructions;
    std::uint32_t scoreboard_entries;
    Line first_line;  ///< Where the code lies in memory.
};

}  // namespace warpscope
