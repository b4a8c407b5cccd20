#include "analysis/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/energy.h"
#include "analysis/overlap.h"
#include "analysis/throughput.h"
#include "support/text.h"

namespace warpscope {
namespace {

std::string shape_text(Dim3 shape) {
    if (shape.z > 1) {
        return fmt::format("{}x{}x{}", shape.x, shape.y, shape.z);
    }
    return shape.y > 1 ? fmt::format("{}x{}", shape.x, shape.y) : std::to_string(shape.x);
}

SummaryRow count_row(const char* label, Count count, const char* unit, const char* meaning) {
    return {label, with_commas(count), meaning, unit, static_cast<double>(count)};
}

SummaryRow percent_row(const char* label, double fraction, const char* meaning) {
    return {label, std::isnan(fraction) ? "-" : percent(fraction), meaning, "per cent",
            100 * fraction};
}

SummaryRow share_row(const char* label, Count part, Count whole, const char* meaning) {
    return percent_row(label, whole == 0 ? NAN : ratio(part, whole), meaning);
}

SummaryRow average_row(const char* label, Count sum, Count count, const char* unit,
                       const char* meaning) {
    return {label, count == 0 ? "-" : fmt::format("{:.2f}", ratio(sum, count)), meaning, unit,
            count == 0 ? NAN : ratio(sum, count)};
}

std::vector<SummaryRow> occupancy_rows(const Occupancy& occupancy) {
    std::string limiter(name_of(occupancy.limiter));
    std::ranges::replace(limiter, '_', ' ');
    return {
        count_row("Registers", occupancy.registers, "registers",
                  "32-bit registers for each thread."),
        count_row("Blocks per SM", occupancy.blocks_per_sm, "blocks",
                  "Blocks that fit on one SM at once."),
        {"Limited by", limiter, "What stops another block from fitting.", "a resource", NAN},
        percent_row("Occupancy limit", occupancy.theoretical,
                    "The share of an SM's warp slots that those blocks fill."),
    };
}

std::vector<SummaryRow> counting_rows(const LaunchResult& launch, const LaunchMetrics& metrics) {
    const InstructionCounters& total = metrics.total;
    const AccessCounters& global = total.global;
    std::vector<SummaryRow> rows = {
        count_row("Warp instructions", total.warp_instructions, "instructions",
                  "Instructions issued, each for a whole warp."),
        percent_row("SIMT efficiency", metrics.simt_efficiency,
                    "Active lanes, out of 32, over all instructions."),
        share_row("Divergent branches", total.divergent_branches, total.branches,
                  "Branches at which a warp's lanes went different ways."),
        average_row("Sectors per load", global.load_sectors, global.load_requests, "sectors",
                    "32-byte sectors that a warp's global load touches. 4 is ideal for floats."),
        average_row("Sectors per store", global.store_sectors, global.store_requests, "sectors",
                    "32-byte sectors that a warp's global store touches."),
        count_row("Bank conflicts", total.shared.bank_conflicts, "wavefronts",
                  "Shared-memory wavefronts beyond the ideal."),
    };
    std::ranges::move(occupancy_rows(launch.occupancy), std::back_inserter(rows));
    return rows;
}

std::vector<SummaryRow> compaction_rows(const Counters& counters) {
    return {
        count_row("Compacted branches", counters.compacted_branches, "branches",
                  "Branches that split a block, whose threads were then packed into new warps."),
        share_row("Warps after compaction", counters.warps_after_compaction,
                  counters.warps_before_compaction,
                  "The warps that ran those branches' sides, out of those that held the threads."),
    };
}

std::vector<SummaryRow> prefetch_rows(const Counters& counters) {
    return {
        count_row("L1 prefetches", counters.l1_prefetches, "lines",
                  "Lines that the prefetcher asked for."),
        share_row("Prefetches used", counters.useful_l1_prefetches, counters.l1_prefetches,
                  "Those that a load wanted before they were evicted."),
    };
}

std::vector<SummaryRow> timing_rows(const Counters& counters, const LaunchMetrics& metrics) {
    const DramCounters& dram = counters.dram;
    return {
        percent_row("Occupancy achieved", metrics.achieved_occupancy,
                    "Warp slots in use, while an SM had any warp."),
        share_row("L1 hit rate", counters.l1.hits, counters.l1.accesses(),
                  "Line requests of loads that the L1 served."),
        share_row("L2 hit rate", counters.l2.hits, counters.l2.accesses(),
                  "Sectors that were in the L2 already."),
        count_row("DRAM bytes", dram.read_bytes + dram.write_bytes, "bytes",
                  "Bytes read from and written to DRAM."),
        percent_row("DRAM bandwidth", metrics.dram_utilisation,
                    "The share of the peak that was used."),
        share_row("DRAM row hits", dram.row_hits, dram.requests(),
                  "Requests that found their row open."),
    };
}

/// Rows about parts that most launches do not use.
void add_occasional_rows(const Counters& counters, const AccessCounters& local,
                         std::vector<SummaryRow>& rows) {
    if (counters.constant_requests != 0) {
        rows.push_back(average_row(
            "Constant addresses", counters.constant.accesses(), counters.constant_requests,
            "addresses", "Distinct addresses in a warp's constant load. Each takes a cycle."));
    }
    if (counters.texture.accesses() != 0) {
        rows.push_back(share_row("Texture hit rate", counters.texture.hits,
                                 counters.texture.accesses(),
                                 "Line requests of the texture unit that its cache served."));
    }
    if (const Count requests = local.load_requests + local.store_requests; requests != 0) {
        rows.push_back(
            count_row("Local accesses", requests, "instructions",
                      "Loads and stores of a thread's own arrays and spilled registers."));
    }
    if (counters.dual_issues != 0) {
        rows.push_back(count_row("Dual issues", counters.dual_issues, "instructions",
                                 "Instructions issued together with the one before."));
    }
}

SummaryRow rate_row(const char* label, double number, const char* unit, const char* meaning) {
    return {label, significant(number), meaning, unit, number};
}

void add_energy_rows(const std::optional<Energy>& energy, std::vector<SummaryRow>& rows) {
    if (energy) {
        rows.push_back(rate_row("Estimated microjoules", 1e6 * energy->joules(), "microjoules",
                                "The card's energy while kernels ran, without the copies. "
                                "It is the counts times the costs in the settings energy.*."));
        rows.push_back(rate_row("Estimated watts", energy->watts(), "watts",
                                "That energy over that time, launch latency included."));
    }
}

Summary figures_of(const LaunchResult& launch, const GpuConfig& config, bool functional) {
    const LaunchMetrics metrics(launch, config);
    Summary summary = {
        .title = fmt::format("{} <<<{}, {}>>>", short_name(launch.kernel().source_name),
                             shape_text(launch.grid), shape_text(launch.block)),
        .rows = counting_rows(launch, metrics)};
    summary.title += launch.stream == 0 ? "" : fmt::format(" in stream {}", launch.stream);
    if (config.sm.reconvergence == Reconvergence::Compaction) {
        std::ranges::move(compaction_rows(launch.counters), std::back_inserter(summary.rows));
    }
    if (functional) {
        return summary;
    }
    if (launch.is_estimate()) {
        summary.title += fmt::format(", estimated by timing {} of {}",
                                     with_commas(launch.grid.volume() - launch.untimed_blocks),
                                     counted(launch.grid.volume(), "block"));
    }
    std::vector<SummaryRow>& rows = summary.rows;
    rows.insert(rows.begin(), {count_row("Cycles", launch.cycles, "cycles",
                                         "Core cycles, launch latency included."),
                               {"IPC", fmt::format("{:.2f}", metrics.ipc),
                                "Warp instructions per cycle, on the whole GPU.",
                                "instructions per cycle", metrics.ipc}});
    std::ranges::move(timing_rows(launch.counters, metrics), std::back_inserter(rows));
    add_occasional_rows(launch.counters, metrics.total.local, rows);
    if (config.l1.prefetcher != L1Config().prefetcher) {
        std::ranges::move(prefetch_rows(launch.counters), std::back_inserter(rows));
    }
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        summary.stall_shares[stall] =
            ratio(metrics.total.stalls[stall], metrics.total.resident_cycles());
    }
    return summary;
}

}  // namespace

Summary summarise(const LaunchResult& launch, const GpuConfig& config, bool functional) {
    Summary summary = figures_of(launch, config, functional);
    if (functional) {
        return summary;
    }
    const Throughput rates(launch, config);
    summary.rows.insert(summary.rows.begin() + 1,
                        rate_row("Microseconds", rates.microseconds, "microseconds",
                                 "The same time, by the core clock."));
    summary.rows.insert(
        summary.rows.end(),
        {rate_row("GFLOP/s", rates.gflops, "billions a second",
                  "Floating-point additions and products, once the launch has started."),
         rate_row("DRAM GB/s", rates.dram_gbps, "gigabytes a second",
                  "Read and written, once the launch has started."),
         rate_row("L2 GB/s", rates.l2_gbps, "gigabytes a second",
                  "Sectors asked of the L2, once the launch has started."),
         rate_row("Waves", rates.waves, "waves",
                  "The blocks, over those that the GPU holds at once.")});
    add_energy_rows(energy_of(launch, config), summary.rows);
    return summary;
}

Cycle cycles_with_kernels(const Gpu& gpu) {
    Overlap time;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchOutline launch = gpu.launch_as_begun(index);
        time.add(launch.start_cycle, launch.cycles);
    }
    return time.covered();
}

std::vector<SummaryRow> rows_left_out() {
    return {{.label = "Constant addresses", .number = NAN},
            {.label = "Texture hit rate", .number = NAN},
            {.label = "Local accesses"},
            {.label = "Dual issues"}};
}

Summary summarise_run(const Gpu& gpu) {
    if (gpu.launch_count() == 0) {
        return {};
    }
    // Rates are over the cycles in which some kernel ran, so that copies do not dilute them.
    LaunchResult all = gpu.launch(0);
    all.cycles = cycles_with_kernels(gpu);
    all.counters = {};
    Cycle kernel_cycles = 0;
    const std::vector<SummaryRow> of_first = occupancy_rows(all.occupancy);
    std::set<std::string> varying;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        LaunchResult launch = gpu.launch(index);
        launch.counters.instructions = {launch.counters.total()};
        all.counters += launch.counters;
        kernel_cycles += launch.cycles;
        for (std::size_t row = 0; const SummaryRow& own : occupancy_rows(launch.occupancy)) {
            if (own.value != of_first[row++].value) {
                varying.insert(own.label);
            }
        }
    }
    Summary summary = figures_of(all, gpu.config(), gpu.options().functional);
    summary.title =
        counted(gpu.launch_count(), "kernel") + (gpu.is_estimate() ? ", estimated" : "");
    for (SummaryRow& row : summary.rows) {
        if (varying.contains(row.label)) {
            row.value = "varies";
            row.number = NAN;
        }
    }
    if (!gpu.options().functional) {
        summary.rows[0] = count_row("Cycles", gpu.now(), "cycles",
                                    "From the run's start to its end, with any copies and fills.");
        summary.rows.insert(summary.rows.begin(),
                            count_row("Kernel cycles", kernel_cycles, "cycles",
                                      "The launches' cycles added up, without the copies."));
    }
    add_energy_rows(energy_of(gpu), summary.rows);
    return summary;
}

}  // namespace warpscope
