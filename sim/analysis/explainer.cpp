#include "analysis/explainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/kernel_launches.h"
#include "analysis/metrics.h"
#include "analysis/upgrades.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope {
namespace {

/// All reruns together cost no more than so many times the run, which keeps the whole under five.
constexpr double kBudget = 3.4;
/// A cause that seems smaller than is shown is still tried, if there is time for it.
constexpr double kLeastSuspected = 1.01;

/// Whether anything held the launch up that a rerun would not have.
bool had_company(const LaunchResult& launch, const Gpu& gpu) {
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchOutline other = gpu.launch_as_begun(index);
        if (other.number != launch.number &&
            other.start_cycle < launch.start_cycle + launch.cycles &&
            launch.start_cycle < other.start_cycle + other.cycles) {
            return true;
        }
    }
    return launch.counters.link != LinkCounters() || launch.is_estimate();
}

/// One launch that is repeated finds its data in the L2, where the real ones did not.
double least_cycles(const Kernel& kernel, const Gpu& gpu) {
    Bytes bytes = 0;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        const DramCounters& dram = launch.counters.dram;
        bytes += &launch.kernel() == &kernel ? dram.read_bytes + dram.write_bytes : 0;
    }
    return gpu.config().chip.launch_latency_cycles +
           real(bytes) / peak_dram_bytes_per_cycle(gpu.config());
}

}  // namespace

Explainer::Explainer(const Gpu& gpu, const Experiment* experiment, unsigned threads)
    : gpu_(gpu),
      experiment_(experiment),
      suspects_(gpu, experiment),
      hardware_(suspects_.longest ? kUpgrades.size() : 0),
      pool_(threads) {
    std::vector<Question> questions;
    for (Cause& cause : suspects_.causes) {
        if (suspects_.speedup_of(cause) >= kLeastSuspected) {
            questions.push_back(ask_of(cause));
        }
    }
    for (std::size_t upgrade = 0; upgrade < hardware_.size(); ++upgrade) {
        questions.push_back(ask_of_hardware(upgrade));
    }
    choose(std::move(questions));
}

std::vector<std::pair<LaunchSnapshots::Kept, double>> Explainer::samples_of(
    const Kernel& kernel) const {
    const std::vector<LaunchSnapshots::Kept> all = gpu_.snapshots().of(kernel);
    Cycle cycles = 0;
    for (const LaunchSnapshots::Kept& kept : all) {
        cycles += kept.cycles;
    }
    std::vector<std::pair<LaunchSnapshots::Kept, double>> samples;
    samples.reserve(all.size());
    for (const LaunchSnapshots::Kept& kept : all) {
        samples.emplace_back(kept,
                             suspects_.kernel_cycles.at(&kernel) * ratio(kept.cycles, cycles));
    }
    return samples;
}

Explainer::Part Explainer::part_for(const LaunchSnapshots::Kept& kept, double cycles,
                                    const GpuConfig& config, const WhatIf& what_if) {
    const std::uint32_t index = kept.snapshot->index;
    const LaunchResult launch = gpu_.launch(index);
    if (!unchanged_.contains(index)) {
        unchanged_[index] =
            had_company(launch, gpu_)
                ? &reruns_.emplace_back(gpu_, kept.snapshot, gpu_.config(), WhatIf())
                : nullptr;
    }
    return {launch, cycles, &reruns_.emplace_back(gpu_, kept.snapshot, config, what_if),
            unchanged_[index]};
}

Explainer::Question Explainer::ask_of(Cause& cause) {
    Question question = {.cause = &cause, .estimate = suspects_.speedup_of(cause)};
    if (cause.kernel == nullptr) {
        question.parts = {
            {std::nullopt, suspects_.run_cycles, &reruns_.emplace_back(gpu_, cause.what_if)}};
        return question;
    }
    const auto samples = samples_of(*cause.kernel);
    if (cause.what_if.change == WhatIf::Change::OneLaunch && !samples.empty()) {
        question.parts = {part_for(samples.back().first, suspects_.kernel_cycles.at(cause.kernel),
                                   gpu_.config(), cause.what_if)};
        return question;
    }
    for (const auto& [kept, cycles] : samples) {
        std::vector<Cause> own = {cause};
        if (cause.what_if.change != WhatIf::Change::NoLaunchLatency) {
            own = causes_of(gpu_.launch(kept.snapshot->index), gpu_, experiment_);
        }
        const auto same = std::ranges::find(own, cause.rule, &Cause::rule);
        if (same != own.end() && same->what_if.is_none()) {
            question.parts.clear();
            break;
        }
        if (same != own.end()) {
            question.parts.push_back(part_for(kept, cycles, gpu_.config(), same->what_if));
        }
    }
    return question;
}

Explainer::Question Explainer::ask_of_hardware(std::size_t upgrade) {
    HardwareGain& gain = hardware_[upgrade] = {kUpgrades[upgrade].part, kUpgrades[upgrade].label};
    Question question = {.hardware = &gain};
    double saved = 0;
    double heaviest = 0;
    for (const KernelLaunches& launches : KernelLaunches::of(gpu_)) {
        for (const auto& [kept, cycles] : samples_of(launches.kernel())) {
            const LaunchResult launch = gpu_.launch(kept.snapshot->index);
            const CostModel model(launch, gpu_.config());
            const Upgrade::Prospect prospect =
                kUpgrades[upgrade].prospect(launch, model, gpu_.config());
            if (prospect.useless_since == nullptr) {
                saved +=
                    cycles * ratio(model.busy_cycles() - prospect.estimated_cycles, launch.cycles);
                question.parts.push_back(part_for(kept, cycles, prospect.config, prospect.what_if));
            } else if (cycles > heaviest) {
                heaviest = cycles;
                gain.remark = prospect.useless_since;
            }
        }
    }
    gain.remark = question.parts.empty() ? gain.remark : "";
    question.estimate = gain.speedup =
        ratio(suspects_.all_kernel_cycles, suspects_.all_kernel_cycles - saved);
    return question;
}

/// The causes that would be shown come first, then the hardware, and then the other suspects.
void Explainer::choose(std::vector<Question> questions) {
    std::ranges::stable_sort(questions, std::greater(), [](const Question& question) {
        const int rank = question.cause == nullptr ? 1 : (question.estimate >= kLeastGain ? 2 : 0);
        return std::pair(rank, question.estimate);
    });
    double left = kBudget * simulation_cost(gpu_);
    std::set<const Rerun*> paid = {nullptr};
    for (Question& question : questions) {
        double cost = 0;
        for (const Part& part : question.parts) {
            cost +=
                part.changed->cost() + (paid.contains(part.unchanged) ? 0 : part.unchanged->cost());
        }
        if (question.parts.empty() || cost > left) {
            continue;
        }
        left -= cost;
        for (const Part& part : question.parts) {
            paid.insert(part.unchanged);
        }
        waiting_.push_back(std::move(question));
    }
}

std::vector<std::string> Explainer::advance(double seconds) {
    std::vector<Rerun*> next;
    const auto add_unfinished = [&next](const Question& question) {
        bool any = false;
        for (const Part& part : question.parts) {
            for (Rerun* rerun : {part.unchanged, part.changed}) {
                if (rerun != nullptr && !rerun->has_ended()) {
                    any = true;
                    if (std::ranges::count(next, rerun) == 0) {
                        next.push_back(rerun);
                    }
                }
            }
        }
        return any;
    };
    std::ranges::for_each(waiting_, add_unfinished);
    next.resize(std::min<std::size_t>(next.size(), pool_.size()));
    const auto count = static_cast<unsigned>(next.size());
    pool_.for_each(count, count, [&](std::size_t index, unsigned /*worker*/) {
        next[index]->advance(seconds, pool_.size() / count);
    });

    std::vector<std::string> answers;
    std::erase_if(waiting_, [&](const Question& question) {
        const bool is_open = add_unfinished(question);
        if (!is_open) {
            answers.push_back(answer(question));
        }
        return !is_open;
    });
    return answers;
}

std::string Explainer::answer(const Question& question) {
    Cause* cause = question.cause;
    const std::string subject =
        cause == nullptr
            ? question.hardware->label
            : fmt::format("Without the {} at {}:{}", to_lower(Finding{cause->rule, "", ""}.title()),
                          file_name(cause->where.file), cause->where.line);
    double saved = 0;
    std::map<std::uint32_t, double> by_launch;
    for (const Part& part : question.parts) {
        const std::optional<Cycle> after = part.changed->cycles();
        std::optional<Cycle> before = part.launch ? part.launch->cycles : gpu_.now();
        before = part.unchanged != nullptr ? part.unchanged->cycles() : before;
        if (!before || !after) {
            return subject + ": the kernel cannot be run that way, so its gain stays an estimate";
        }
        const bool is_merged =
            cause != nullptr && cause->what_if.change == WhatIf::Change::OneLaunch;
        // What a rerun saves is taken from the real launch, which may have waited for more.
        const double whole = real(std::max(*before, part.launch ? part.launch->cycles : 0));
        const double share =
            is_merged ? 1 - std::max(real(*after), least_cycles(*cause->kernel, gpu_)) / part.cycles
                      : (real(*before) - real(*after)) / whole;
        saved += part.cycles * share;
        if (part.launch) {
            by_launch[part.launch->number] = real(part.launch->cycles) * share;
        }
    }
    if (cause == nullptr) {
        question.hardware->speedup =
            ratio(suspects_.all_kernel_cycles, suspects_.all_kernel_cycles - saved);
        question.hardware->measured = true;
        return subject + ": " + question.hardware->outcome();
    }
    // The first launch has to start all the same.
    if (cause->what_if.change == WhatIf::Change::NoLaunchLatency) {
        std::size_t first = 0;
        while (&gpu_.launch_as_begun(first).kernel() != cause->kernel) {
            ++first;
        }
        saved -= real(gpu_.launch_as_begun(first).latency);
    }
    cause->saved_cycles = saved;
    cause->measured = true;
    for (const auto& [number, cycles] : by_launch) {
        by_launch_[number][cause->rule] = cycles;
    }
    return fmt::format("{}: {:.2f} times as fast", subject, suspects_.speedup_of(*cause));
}

Explanation Explainer::explanation() const {
    return {{suspects_.findings(gpu_), hardware_, static_cast<std::uint32_t>(waiting_.size())},
            by_launch_};
}

}  // namespace warpscope
