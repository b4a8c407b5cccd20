#include "experiment/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace warpscope {
namespace {

std::string shape_text(Dim3 shape) {
    if (shape.z > 1) {
        return fmt::format("{}x{}x{}", shape.x, shape.y, shape.z);
    }
    return shape.y > 1 ? fmt::format("{}x{}", shape.x, shape.y) : std::to_string(shape.x);
}

std::string average(Count sum, Count count) {
    return count == 0 ? "-" : fmt::format("{:.2f}", ratio(sum, count));
}

std::vector<SummaryRow> counting_rows(const LaunchResult& launch, const LaunchMetrics& metrics) {
    const InstructionCounters& total = metrics.total;
    const Occupancy& occupancy = launch.occupancy;
    std::string limiter(name_of(occupancy.limiter));
    std::ranges::replace(limiter, '_', ' ');
    return {
        {"Warp instructions", with_commas(total.warp_instructions),
         "Instructions issued, each for a whole warp."},
        {"SIMT efficiency", percent(metrics.simt_efficiency),
         "Active lanes, out of 32, over all instructions."},
        {"Divergent branches", share(total.divergent_branches, total.branches),
         "Branches at which a warp's lanes went different ways."},
        {"Sectors per load", average(total.global.load_sectors, total.global.load_requests),
         "32-byte sectors that a warp's global load touches. 4 is ideal for floats."},
        {"Sectors per store", average(total.global.store_sectors, total.global.store_requests),
         "32-byte sectors that a warp's global store touches."},
        {"Bank conflicts", with_commas(total.shared.bank_conflicts),
         "Shared-memory wavefronts beyond the ideal."},
        {"Registers", with_commas(occupancy.registers), "32-bit registers for each thread."},
        {"Blocks per SM", with_commas(occupancy.blocks_per_sm),
         "Blocks that fit on one SM at once."},
        {"Limited by", limiter, "What stops another block from fitting."},
        {"Occupancy limit", percent(occupancy.theoretical),
         "The share of an SM's warp slots that those blocks fill."},
    };
}

std::vector<SummaryRow> timing_rows(const Counters& counters, const LaunchMetrics& metrics) {
    const DramCounters& dram = counters.dram;
    return {
        {"Occupancy achieved", percent(metrics.achieved_occupancy),
         "Warp slots in use, while an SM had any warp."},
        {"L1 hit rate", share(counters.l1.hits, counters.l1.accesses()),
         "Line requests of loads that the L1 served."},
        {"L2 hit rate", share(counters.l2.hits, counters.l2.accesses()),
         "Sectors that were in the L2 already."},
        {"DRAM bytes", with_commas(dram.read_bytes + dram.write_bytes),
         "Bytes read from and written to DRAM."},
        {"DRAM bandwidth", percent(metrics.dram_utilisation),
         "The share of the peak that was used."},
        {"DRAM row hits", share(dram.row_hits, dram.requests()),
         "Requests that found their row open."},
    };
}

/// Rows about parts that most launches do not use.
void add_occasional_rows(const Counters& counters, std::vector<SummaryRow>& rows) {
    if (counters.constant_requests != 0) {
        rows.push_back({"Constant addresses",
                        average(counters.constant.accesses(), counters.constant_requests),
                        "Distinct addresses in a warp's constant load. Each takes a cycle."});
    }
    if (counters.texture.accesses() != 0) {
        rows.push_back({"Texture hit rate",
                        share(counters.texture.hits, counters.texture.accesses()),
                        "Line requests of the texture unit that its cache served."});
    }
    if (counters.dual_issues != 0) {
        rows.push_back({"Dual issues", with_commas(counters.dual_issues),
                        "Instructions issued together with the one before."});
    }
}

}  // namespace

Summary summarise(const LaunchResult& launch, const GpuConfig& config, bool functional) {
    const LaunchMetrics metrics(launch, config);
    Summary summary = {.title = fmt::format("{} <<<{}, {}>>>", launch.kernel().source_name,
                                            shape_text(launch.grid), shape_text(launch.block)),
                       .rows = counting_rows(launch, metrics),
                       .findings = find_findings(launch, metrics, config)};
    summary.title += launch.stream == 0 ? "" : fmt::format(" in stream {}", launch.stream);
    if (functional) {
        return summary;
    }
    std::vector<SummaryRow>& rows = summary.rows;
    rows.insert(rows.begin(),
                {{"Cycles", with_commas(launch.cycles), "Core cycles, launch latency included."},
                 {"IPC", fmt::format("{:.2f}", metrics.ipc),
                  "Warp instructions per cycle, on the whole GPU."}});
    std::ranges::move(timing_rows(launch.counters, metrics), std::back_inserter(rows));
    add_occasional_rows(launch.counters, rows);
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        summary.stall_shares[stall] =
            ratio(metrics.total.stalls[stall], metrics.total.resident_cycles());
    }
    return summary;
}

}  // namespace warpscope
