#include "cli/report_content.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/energy.h"
#include "analysis/findings.h"
#include "analysis/kernel_launches.h"
#include "support/text.h"

namespace warpscope::cli {
namespace {

constexpr std::size_t kKernelsInFull = 8;
constexpr std::size_t kCopiesShown = 24;
constexpr double kLeastShareShown = 0.005;

void rank(std::vector<Share>& shares) {
    std::erase_if(shares, [](const Share& share) { return share.fraction < kLeastShareShown; });
    std::ranges::stable_sort(shares, std::greater(), &Share::fraction);
}

Table energy_table(const Energy& energy) {
    std::vector<Share> shares;
    for (std::size_t part = 0; part < kComponents.size(); ++part) {
        shares.push_back({std::string(kComponents[part].label),
                          ratio(energy.by_component[part], energy.joules())});
    }
    rank(shares);
    Table table;
    for (const Share& share : shares) {
        const double joules = share.fraction * energy.joules();
        table.push_back({share.label, percent(share.fraction), joules_text(joules),
                         significant(energy.watts_of(joules)) + " W"});
    }
    return table;
}

std::string energy_sentences(const Gpu& gpu) {
    const GpuConfig& config = gpu.config();
    const std::optional<Energy> energy = energy_of(gpu);
    if (!energy) {
        return has_energy_table(config) || gpu.options().functional
                   ? ""
                   : "No energy is estimated, since " + config.name + " has no table of costs.";
    }
    std::string text = fmt::format(
        "The {}kernels take an estimated {}, at a mean of {} W, by the costs in "
        "the settings energy.*.",
        gpu.options().timed ? "timed " : "", joules_text(energy->joules()),
        significant(energy->watts()));
    if (const double limit = config.energy.limit_mw / 1000.0;
        limit != 0 && energy->watts() > limit) {
        text += fmt::format(" A card that kept this up would lower its clock, to stay within {} W.",
                            limit);
    }
    return text;
}

KernelSection section_of(const KernelLaunches& launches, const GpuConfig& config) {
    const LaunchResult launch = launches.longest();
    const Summary summary = summarise(launch, config, !launch.timed);
    KernelSection section = {summary.title, summary.rows};
    if (launch.start_cycle != 0) {
        section.title += ", from cycle " + with_commas(launch.start_cycle);
    }
    if (launches.size() > 1) {
        section.title += fmt::format(", the {} of {} launches", launch.timed ? "longest" : "first",
                                     with_commas(launches.size()));
    }
    if (!launch.timed) {
        return section;
    }
    const Throughput& throughput = section.throughput.emplace(launch, config);
    for (unsigned resource = 0; resource < kResourceCount; ++resource) {
        section.peaks.push_back(
            {std::string(name_of(static_cast<Resource>(resource))), throughput.shares[resource]});
    }
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        section.stalls.push_back({std::string(kStalls[stall].label), summary.stall_shares[stall]});
    }
    rank(section.peaks);
    rank(section.stalls);
    if (const std::optional<Energy> energy = energy_of(launch, config)) {
        section.energy = energy_table(*energy);
    }

    const LaunchMetrics metrics(launch, config);
    const std::vector<double> charges = CostModel(launch, config).charges();
    const Count all = metrics.total.resident_cycles();
    for (const LineCounters& line : metrics.lines) {
        section.lines.push_back({line.file, line.line, ratio(line.sum_of(charges), all),
                                 ratio(line.counters.resident_cycles(), all)});
    }
    std::ranges::stable_sort(section.lines, std::greater(), &SourceLine::causes);
    return section;
}

/// Sums by kernel, in the order in which they were first launched.
Table launch_table(const Gpu& gpu) {
    struct Sum {
        std::string name;
        Count launches = 0;
        Count timed = 0;
        Cycle cycles = 0;
        Count instructions = 0;
    };
    std::vector<Sum> sums;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        if (!launch.finished) {
            continue;
        }
        const auto known = std::ranges::find(sums, launch.kernel().source_name, &Sum::name);
        Sum& sum =
            known != sums.end() ? *known : sums.emplace_back(Sum{launch.kernel().source_name});
        ++sum.launches;
        sum.timed += launch.timed && launch.untimed_blocks != launch.grid.volume() ? 1 : 0;
        sum.cycles += launch.cycles;
        sum.instructions += launch.counters.total().warp_instructions;
    }
    Table table = {{"Kernel", "Launches", "Timed", "Cycles", "Microseconds", "Warp instructions"}};
    for (const Sum& sum : sums) {
        table.push_back({printable(short_name(sum.name)), with_commas(sum.launches),
                         with_commas(sum.timed), with_commas(sum.cycles),
                         significant(ratio(sum.cycles, gpu.config().chip.clock_mhz)),
                         with_commas(sum.instructions)});
    }
    return table;
}

Table copy_table(const Gpu& gpu) {
    Table table = {{"Copy", "To", "Stream", "Bytes", "Start", "Cycles"}};
    for (std::size_t index = 0; index < std::min(gpu.transfers().size(), kCopiesShown); ++index) {
        const TransferResult copy = gpu.transfers()[index];
        table.push_back({printable(copy.buffer), copy.to_device ? "device" : "host",
                         std::to_string(copy.stream), with_commas(copy.bytes),
                         with_commas(copy.start_cycle), with_commas(copy.cycles)});
    }
    return table;
}

}  // namespace

ReportContent::ReportContent(const Gpu& gpu, std::string name, Verdict said)
    : input(std::move(name)),
      verdict(std::move(said)),
      copies(gpu.transfers().empty() ? Table() : copy_table(gpu)),
      copy_count(gpu.transfers().size()),
      energy(energy_sentences(gpu)),
      checks(
          gpu.options().check
              ? "The checks found no race, uninitialised read or divergent barrier."
              : "The checks for races and uninitialised reads were not run; --check runs them.") {
    const GpuConfig& config = gpu.config();
    const std::string time =
        gpu.options().functional
            ? "functional run"
            : fmt::format("{} scheduler, {}{} ({:.1f} us at {} MHz)", gpu.options().scheduler,
                          gpu.is_estimate() ? "an estimated " : "", counted(gpu.now(), "cycle"),
                          ratio(gpu.now(), config.chip.clock_mhz), config.chip.clock_mhz);
    outcome = fmt::format(" on {}: {}", config.name, time);

    std::vector<KernelLaunches> all = KernelLaunches::of(gpu);
    std::ranges::stable_sort(all, std::greater(), &KernelLaunches::cycles);
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(std::min(all.size(), kKernelsInFull)),
              all.end());
    std::ranges::sort(all, {}, [](const KernelLaunches& own) { return own.outline(0).number; });
    for (const KernelLaunches& own : all) {
        kernels.push_back(section_of(own, config));
    }
    // A native program may end and leave some unfinished.
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        launch_count += gpu.launch_as_begun(index).finished ? 1 : 0;
    }
    if (launch_count > kernels.size()) {
        launches = launch_table(gpu);
    }
}

}  // namespace warpscope::cli
