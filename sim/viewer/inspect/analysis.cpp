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

LinkTraffic lookups_in(const CacheCounters& cache) {
    return {.lookups = cache.accesses(), .hits = cache.hits};
}

MemoryTraffic traffic_of(const LaunchResult& launch, const GpuConfig& config,
                         const InstructionCounters& total, const CostModel& model) {
    const Counters& counters = launch.counters;
    const CostModel::Demand demand = model.total_demand(model.as_run());
    const auto share_of = [&](double cycles) {
        return std::min(1.0, ratio(cycles, model.busy_cycles()));
    };
    const auto cycles_at = [&](Resource resource) {
        return demand[static_cast<unsigned>(resource)];
    };
    const double shared_cycles = ratio(total.shared.wavefronts, Count{config.sm.count});
    const Bytes host_bytes = std::max(counters.link.read_bytes + counters.link.migrated_bytes,
                                      counters.link.write_bytes);
    return {
        .l1 = {(total.global.load_sectors + total.local.load_sectors) * kSectorBytes,
               (total.global.store_sectors + total.global.atomic_sectors +
                total.local.store_sectors) *
                   kSectorBytes,
               share_of(std::max(0.0, cycles_at(resource_of(Unit::LoadStore)) - shared_cycles)),
               counters.l1.accesses(), counters.l1.hits},
        .shared = {total.shared.wavefronts * config.shared.banks * 4, 0, share_of(shared_cycles),
                   total.shared.wavefronts, total.shared.wavefronts - total.shared.bank_conflicts},
        .l2 = {(counters.l2.accesses() + counters.l2.bypasses) * kSectorBytes, 0,
               share_of(std::max(cycles_at(Resource::Interconnect), cycles_at(Resource::L2))),
               counters.l2.accesses(), counters.l2.hits},
        .dram = {counters.dram.read_bytes, counters.dram.write_bytes,
                 share_of(real(counters.dram.read_bytes + counters.dram.write_bytes) /
                          peak_dram_bytes_per_cycle(config)),
                 counters.dram.requests(), counters.dram.row_hits},
        .host = {counters.link.read_bytes + counters.link.migrated_bytes, counters.link.write_bytes,
                 share_of(ratio(host_bytes * config.chip.clock_mhz,
                                Count{config.link.megabytes_per_second}))},
        .constant = lookups_in(counters.constant),
        .texture = lookups_in(counters.texture)};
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
    const CostModel model(launch, config);
    const std::vector<double> charges = model.charges();
    analysis.traffic = traffic_of(launch, config, metrics.total, model);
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
