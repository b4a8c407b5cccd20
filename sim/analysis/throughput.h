// A timed launch's rates, beside what the GPU could do. They leave out the launch's latency.
#pragma once

#include "analysis/cost_model.h"

namespace warpscope {

/// For each lane. A fused multiply-add counts as two.
unsigned flops_of(const Instruction& instruction);
/// The lanes that all SMs can put through a kind of unit in a cycle.
double peak_lanes(const GpuConfig& config, Unit unit);

struct Throughput {
    Throughput(const LaunchResult& launch, const GpuConfig& config);

    /// The most GFLOP/s that its FLOP for each DRAM byte allow.
    double roof() const;
    /// Its place under the roofline, in a sentence or two.
    std::string place() const;

    double microseconds = 0;  ///< With the latency.
    double waves = 0;
    Count flops = 0;
    double gflops = 0;
    double dram_gbps = 0;
    double l2_gbps = 0;
    CostModel::Demand shares = {};  ///< Of each resource's peak.

    Unit unit = Unit::Fp32;  ///< The one that its FLOP keep busiest.
    double peak_gflops = 0;  ///< Of that unit.
    double peak_dram_gbps = 0;
    double intensity = 0;  ///< FLOP for each DRAM byte. 0 if it has none of either.
};

}  // namespace warpscope
