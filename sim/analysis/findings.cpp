#include "analysis/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "analysis/rules/program_rules.h"
#include "analysis/stand_ins.h"
#include "analysis/symptoms.h"
#include "analysis/throughput.h"

namespace warpscope {
namespace {

/// A resource that is this busy is the launch's limit.
constexpr double kNearPeak = 0.6;
/// So are the launch's latency and that resource, if they account for this much of its time.
constexpr double kNearBoth = 0.7;
constexpr double kMostly = 0.7;
/// Of one kernel's launches, so many stand for all.
constexpr std::size_t kLaunchesLookedAt = 16;

/// Nothing unless it gains enough.
void add_cause(const Cause& cause, double speedup, std::string_view whole,
               std::vector<Finding>& findings) {
    if (speedup < kLeastGain) {
        return;
    }
    const char* verb = whole.ends_with("together") ? "are" : "is";
    findings.push_back({cause.rule,
                        fmt::format("{} Without that, {} {} {:.{}f} times as fast. {}",
                                    cause.evidence, whole, cause.measured ? verb : "would be about",
                                    speedup, speedup < 2 ? 2 : 1, cause.advice),
                        cause.where.file, cause.where.line,
                        cause.kernel == nullptr || cause.is_shared ? "" : cause.kernel->source_name,
                        speedup, cause.measured, cause.lesson,
                        cause.measured ? cause.what_if : WhatIf()});
}

void rank(std::vector<Finding>& findings) {
    std::ranges::stable_sort(findings, std::greater(), &Finding::speedup);
}

double cycles_of(const LaunchResult& launch, const GpuConfig& config) {
    return launch.timed ? real(launch.cycles)
                        : CostModel(launch, config).busy_cycles() + real(launch.latency);
}

std::optional<Finding> near_limit(const LaunchResult& launch, const CostModel& model) {
    const double latency_share = 1 - ratio(model.busy_cycles(), launch.cycles);
    const CostModel::Demand demand = model.total_demand(model.as_run());
    const auto busiest = static_cast<unsigned>(std::ranges::max_element(demand) - demand.begin());
    const double share = std::min(1.0, ratio(demand[busiest], model.busy_cycles()));
    const std::vector<Work>& work = model.as_run().work;
    const auto heaviest = std::ranges::max_element(
        work, {}, [&](const Work& each) { return model.demand_of(each)[busiest]; });
    SourceLocation where = launch.program->where(
        launch.kernel().sources[static_cast<std::size_t>(heaviest - work.begin())]);
    std::string message = fmt::format(
        "Once it has started, the kernel uses {} of the {}. Only asking less of that will help "
        "much.",
        percent(share), name_of(static_cast<Resource>(busiest)));
    const bool is_near =
        share >= kNearPeak || latency_share + share * (1 - latency_share) >= kNearBoth;
    if (!is_near) {
        return std::nullopt;
    }
    if (share < kNearPeak && latency_share >= kMostly) {
        where = place_of_launch(launch);
        message = fmt::format(
            "Starting the launch takes {} of its time. There is too little work here for the "
            "kernel's code to matter.",
            percent(latency_share));
    } else if (share < kNearPeak) {
        message = fmt::format(
            "Starting the launch takes {} of its time, and for the rest the kernel uses {} of the "
            "{}. "
            "Little is left to gain at this size.",
            percent(latency_share), percent(share), name_of(static_cast<Resource>(busiest)));
    }
    return Finding{"near_limit", message, where.file, where.line, "", 1, false, "bottleneck"};
}

/// The largest stall says what keeps them waiting.
std::optional<Finding> idle_tensor_units(const LaunchResult& launch, const GpuConfig& config,
                                         const LaunchMetrics& metrics) {
    if (launch.counters.unit_instructions[static_cast<unsigned>(Unit::Tensor)] == 0) {
        return std::nullopt;
    }
    // An SM that gets no block is the grid's fault, which has a rule of its own.
    const double in_use = std::min(1.0, ratio(launch.grid.volume(), config.sm.count));
    const double share =
        Throughput(launch, config).shares[static_cast<unsigned>(resource_of(Unit::Tensor))] /
        in_use;
    if (share >= kNearPeak) {
        return std::nullopt;
    }
    Finding finding = main_symptom(metrics);
    finding.rule = "idle_tensor_units";
    finding.message = fmt::format("On the SMs in use, the tensor units work for {} of the time. {}",
                                  percent(share), finding.message);
    return finding;
}

/// Adds what can be said beside the causes, or for want of any.
void add_symptoms(const LaunchResult& launch, const Gpu& gpu, std::vector<Finding>& findings) {
    const LaunchMetrics metrics(launch, gpu.config());
    if (!launch.timed || metrics.total.resident_cycles() == 0) {
        return;
    }
    const auto add = [&](std::optional<Finding> symptom) {
        if (symptom) {
            symptom->kernel = launch.kernel().source_name;
            findings.push_back(std::move(*symptom));
        }
    };
    const bool has_cause = !findings.empty();
    if (std::optional<Finding> link = link_symptom(launch, metrics, gpu.config())) {
        add(std::move(link));
    } else if (std::optional<Finding> spin = spin_wait(launch)) {
        add(std::move(spin));
    } else if (std::optional<Finding> idle = idle_tensor_units(launch, gpu.config(), metrics)) {
        add(has_cause ? std::nullopt : near_limit(launch, CostModel(launch, gpu.config())));
        add(std::move(idle));
    } else if (!has_cause) {
        std::optional<Finding> limit = near_limit(launch, CostModel(launch, gpu.config()));
        Finding symptom = main_symptom(metrics);
        // At a limit, warps wait for it, and advice on their waits could not help.
        const bool is_wanted =
            !limit || symptom.rule == "dram_bandwidth" || symptom.rule == "issue_rate";
        add(std::move(limit));
        add(is_wanted ? std::optional(std::move(symptom)) : std::nullopt);
    }
    add(not_compacted(launch, gpu.config()));
    if (gpu.options().scheduler != RunOptions().scheduler) {
        add(starvation(launch, metrics));
    }
}

/// Adds one kernel's causes, and returns its cycles.
double look_at(const KernelLaunches& launches, const Gpu& gpu, const Experiment* experiment,
               std::vector<Cause>& causes) {
    const std::size_t count = launches.size();
    const std::size_t looks = std::min(count, kLaunchesLookedAt);
    std::map<std::string, std::pair<Cause, double>> by_rule;  // The worst, and the sum.
    double seen = 0;
    for (std::size_t look = 0; look < looks; ++look) {
        const LaunchResult launch = launches[look * count / looks];
        seen += cycles_of(launch, gpu.config());
        for (const Cause& cause : causes_of(launch, gpu, experiment)) {
            auto& [worst, sum] = by_rule.try_emplace(cause.rule, cause, 0).first->second;
            worst = cause.saved_cycles > worst.saved_cycles ? cause : worst;
            sum += cause.saved_cycles;
        }
    }
    double cycles = 0;
    for (std::size_t place = 0; place < count; ++place) {
        const LaunchOutline launch = launches.outline(place);
        cycles += launch.timed ? real(launch.cycles) : seen / real(looks);
    }
    for (const auto& entry : by_rule) {
        causes.push_back(entry.second.first);
        causes.back().saved_cycles = entry.second.second * ratio(cycles, seen);
    }
    if (std::optional<Cause> overhead = launch_overhead(launches, cycles, gpu)) {
        causes.push_back(std::move(*overhead));
    }
    return cycles;
}

}  // namespace

std::vector<Cause> causes_of(const LaunchResult& launch, const Gpu& gpu,
                             const Experiment* experiment) {
    const GpuConfig& config = gpu.config();
    const LaunchMetrics metrics(launch, config);
    if (metrics.lines.empty() || (launch.timed && link_symptom(launch, metrics, config))) {
        return {};
    }
    return find_causes(launch, CostModel(launch, config), config, experiment);
}

Suspects::Suspects(const Gpu& gpu, const Experiment* experiment, const LaunchResult* projected)
    : run_cycles(real(gpu.now())) {
    // An ideal run's counters are no longer those of its code.
    if (!gpu.options().what_if.is_none()) {
        return;
    }
    for (double most = 0; const KernelLaunches& launches : KernelLaunches::of(gpu, projected)) {
        const double cycles = look_at(launches, gpu, experiment, causes);
        kernel_cycles[&launches.kernel()] = cycles;
        all_kernel_cycles += cycles;
        if (cycles > most) {
            most = cycles;
            longest = launches.longest();
        }
    }
    if (std::optional<Cause> copies =
            longest ? transfer_bound(gpu, place_of_launch(*longest)) : std::nullopt) {
        causes.push_back(std::move(*copies));
    }
}

double Suspects::speedup_of(const Cause& cause) const {
    const double cycles = cause.kernel == nullptr ? run_cycles : all_kernel_cycles;
    return ratio(cycles, cycles - cause.saved_cycles);
}

std::vector<Finding> Suspects::findings(const Gpu& gpu) const {
    std::vector<Finding> findings;
    const char* kernels = kernel_cycles.size() == 1 ? "the kernel" : "the kernels together";
    for (const Cause& cause : with_overheads_joined(causes)) {
        add_cause(cause, speedup_of(cause), cause.kernel == nullptr ? "the whole run" : kernels,
                  findings);
    }
    rank(findings);
    if (longest) {
        add_symptoms(*longest, gpu, findings);
    }
    std::ranges::move(stand_in_notes(gpu), std::back_inserter(findings));
    return findings;
}

std::vector<Finding> find_findings(const LaunchResult& launch, const Gpu& gpu,
                                   const Experiment* experiment, const Savings& measured) {
    if (std::optional<Finding> note = stand_in_note(launch)) {
        return {std::move(*note)};
    }
    std::vector<Finding> findings;
    if (!gpu.options().what_if.is_none()) {
        return findings;
    }
    const double cycles = cycles_of(launch, gpu.config());
    for (Cause& cause : causes_of(launch, gpu, experiment)) {
        if (const auto known = measured.find(cause.rule); known != measured.end()) {
            cause.saved_cycles = known->second;
            cause.measured = true;
        }
        add_cause(cause, ratio(cycles, cycles - cause.saved_cycles), "the launch", findings);
    }
    rank(findings);
    add_symptoms(launch, gpu, findings);
    return findings;
}

}  // namespace warpscope
