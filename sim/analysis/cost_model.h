// A launch's time in closed form, from its counters: what each instruction asks of each part of the
// GPU, and how long a warp would take alone. Findings take one cost away and ask it again.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "gpu/run_types.h"
#include "sm/issue_info.h"

namespace warpscope {

/// The execution units come first, as numbered in `Unit`.
enum class Resource : std::uint8_t { Issue = kUnitCount, Interconnect, L2, Atomics, Dram };
inline constexpr unsigned kResourceCount = static_cast<unsigned>(Resource::Dram) + 1;

constexpr Resource resource_of(Unit unit) {
    return static_cast<Resource>(unit);
}
/// As in a sentence.
std::string_view name_of(Resource resource);
/// As in the JSON.
std::string_view key_of(Resource resource);

/// Of one instruction, over the whole launch.
struct Work {
    double executions = 0;
    Unit unit = Unit::Integer;
    double interval = 0;  ///< Cycles of one execution, as is the next.
    double latency = 0;
    double passes = 0;  ///< Cycles for which it holds the load/store or texture unit.
    double l2_sectors = 0;
    double dram_bytes = 0;
    double atomic_cycles = 0;      ///< For which the busiest L2 slice serves its atomics.
    double overlap = 1;            ///< So many executions are awaited together.
    double sectors_of_a_miss = 1;  ///< More, if the misses fall in few of the executions.
};

/// How the blocks lie on the GPU.
struct Spread {
    double sms = 1;        ///< That have any.
    double warps = 1;      ///< Resident at once, on all of them.
    double imbalance = 1;  ///< The busiest SM's blocks, over the mean.
    double rounding = 1;   ///< Whole waves, over waves.
};

class CostModel {
public:
    using Demand = std::array<double, kResourceCount>;

    struct Scenario {
        std::vector<Work> work;  ///< By PC.
        Spread spread;
        double least_cycles = 0;  ///< That its slowest warp takes.
    };

    /// Both must outlive it.
    CostModel(const LaunchResult& launch, const GpuConfig& config);

    const Scenario& as_run() const { return as_run_; }
    Spread spread_of(double blocks, double warps_per_block, double blocks_per_sm) const;

    /// The launch's cycles without its latency. For an untimed launch, the model's own.
    double busy_cycles() const { return busy_cycles_; }
    /// Those cycles, scaled by what the model makes of the change.
    double busy_cycles(const Scenario& changed) const;
    /// Busy cycles that the model cannot account for, as far as warps spent them on global memory.
    double unexplained_memory_cycles() const;
    /// What a warp would take if none stood in its way, on average.
    double lone_warp_cycles() const;
    /// The cycles that each resource would need for it, were it alone and spread over the GPU.
    Demand demand_of(const Work& work) const;
    Demand total_demand(const Scenario& scenario) const;
    /// By PC, the warp-cycles that its instruction costs all warps, its own and those it holds up.
    std::vector<double> charges() const;

private:
    double l1_cycles(Pc pc) const;
    void count_work();
    double longest_wait_for_copies() const;
    void share_memory_traffic();
    void place_atomics();
    double latency_of(const Work& work) const;
    /// By PC, the warp-cycles that it would cost if no warp stood in another's way.
    std::vector<double> lone_cycles(const Scenario& scenario) const;
    double modelled_cycles(const Scenario& scenario) const;

    const LaunchResult& launch_;
    const GpuConfig& config_;
    DecodedKernel decoded_;
    Scenario as_run_;
    double busy_cycles_ = 0;
    double modelled_ = 0;
    double issue_width_ = 1;  ///< That its code achieved.
};

}  // namespace warpscope
