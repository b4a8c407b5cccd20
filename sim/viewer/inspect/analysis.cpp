#include "viewer/inspect/analysis.h"

#include <algorithm>

#include "analysis/cost_model.h"

namespace warpscope {
namespace {

constexpr double kKiB = 1024;

Heat heat_of(const InstructionCounters& c) {
    const AccessCounters& global = c.global;
    const auto waits = std::span(c.stalls).subspan(static_cast<std::size_t>(Stall::UnitBusy));
    return {c.warp_instructions,
            c.active_lanes,
            c.resident_cycles() - c.stalled(Stall::Issued) - c.stalled(Stall::NotSelected),
            c.branches,
            c.divergent_branches,
            global.load_requests + global.store_requests + global.atomic_requests,
            global.load_sectors + global.store_sectors + global.atomic_sectors,
            c.shared.bank_conflicts,
            static_cast<Stall>(&*std::ranges::max_element(waits) - c.stalls.data())};
}

template <class T>
OccupancyCurve vary(const GpuConfig& config, BlockNeeds needs, T BlockNeeds::*member, T first,
                    T last, T step, double unit) {
    OccupancyCurve curve = {static_cast<double>(needs.*member) / unit};
    for (needs.*member = first; needs.*member <= last; needs.*member += step) {
        curve.values.push_back(static_cast<double>(needs.*member) / unit);
        curve.percents.push_back(100 * compute_occupancy(config, needs).theoretical);
    }
    return curve;
}

}  // namespace

Analysis analyse(const LaunchResult& launch, const GpuConfig& config) {
    const LaunchMetrics metrics(launch, config);
    const BlockNeeds needs = {static_cast<std::uint32_t>(launch.block.volume()),
                              launch.occupancy.registers, launch.shared_bytes};
    const Bytes most_shared = config.shared.max_bytes_per_block;
    Analysis analysis = {
        .total = heat_of(metrics.total),
        .occupancy = launch.occupancy,
        .achieved_occupancy = metrics.achieved_occupancy,
        .curves = {vary(config, needs, &BlockNeeds::threads, kWarpSize,
                        config.sm.max_threads_per_block, kWarpSize, 1),
                   vary(config, needs, &BlockNeeds::registers, 1U,
                        config.sm.max_registers_per_thread, 1U, 1),
                   vary<Bytes>(config, needs, &BlockNeeds::shared_bytes, 0, most_shared,
                               std::max<Bytes>(most_shared / 384, 1), kKiB)}};
    const std::vector<double> charges = CostModel(launch, config).charges();
    for (const LineCounters& line : metrics.lines) {
        analysis.lines.push_back({line.file, line.line, heat_of(line.counters)});
        analysis.total.charged += analysis.lines.back().heat.charged = line.sum_of(charges);
    }
    for (Pc pc = 0; pc < charges.size(); ++pc) {
        analysis.instructions.emplace_back(heat_of(launch.counters.instructions[pc])).charged =
            charges[pc];
    }
    return analysis;
}

}  // namespace warpscope
