// warpscope compare: every input under every scheduler, in one table.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/differences.h"
#include "analysis/energy.h"
#include "analysis/error_json.h"
#include "analysis/metrics.h"
#include "analysis/summary.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "sm/scheduler.h"
#include "support/os/host.h"
#include "support/text.h"

namespace warpscope::cli {
namespace {

std::vector<std::string> chosen_schedulers(const Arguments& arguments) {
    std::vector<std::string> names;
    for (const std::string& name : arguments.schedulers) {
        names.emplace_back(checked_scheduler(name));
    }
    if (names.empty()) {
        for (const PolicyInfo& scheduler : list_schedulers()) {
            names.emplace_back(scheduler.name);
        }
    }
    return names;
}

struct Costs {
    Cycle kernels = 0;
    Cycle whole = 0;
    std::optional<Energy> energy = {};
};

Costs costs_of(const Gpu& gpu) {
    Costs costs = {.whole = gpu.now(), .energy = energy_of(gpu)};
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        costs.kernels += gpu.launch_as_begun(index).cycles;
    }
    return costs;
}

std::vector<std::string> table_row(const std::string& input, const Gpu& gpu,
                                   const Costs& baseline) {
    Counters sum;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        sum += launch.counters;
    }
    const InstructionCounters total = sum.total();
    const Costs own = costs_of(gpu);
    const std::string mark = gpu.is_estimate() ? "~" : "";
    std::vector<std::string> row = {
        printable(input),
        gpu.options().scheduler,
        mark + with_commas(own.kernels),
        speed_up(baseline.kernels, own.kernels),
        mark + with_commas(own.whole),
        speed_up(baseline.whole, own.whole),
        with_commas(total.warp_instructions),
        fmt::format("{:.2f}", ratio(total.warp_instructions, cycles_with_kernels(gpu))),
        percent(simt_efficiency_of(total)),
        share(sum.l1.hits, sum.l1.accesses()),
        share(sum.l2.hits, sum.l2.accesses()),
        share(sum.dram.row_hits, sum.dram.requests())};
    if (own.energy) {
        const double before = baseline.energy.value_or(Energy()).joules();
        row.insert(row.end(), {joules_text(own.energy->joules()),
                               fmt::format("{:.3f}", ratio(before, own.energy->joules())),
                               significant(own.energy->watts())});
    }
    return row;
}

void print_comparison(Table table, const Table& reasons, const GpuConfig& config,
                      bool compares_with_like, const RunOptions& options) {
    std::string of_energy;
    if (has_energy_table(config) && !options.functional) {
        table[0].insert(table[0].end(), {"Est. energy", "Gain", "Est. watts"});
        of_energy =
            "\nThe kernels' energy and power are estimates, by the costs in the settings "
            "energy.*. Gain is to energy as speed-up is to time.";
    }
    print_table(table, "ll" + std::string(table[0].size() - 2, 'r'));
    print_reasons(reasons);
    print_line(fmt::format(
        "\nOn {}. Speed-ups are against the first row{}. All cycles include the copies.{}{}",
        config.name,
        compares_with_like
            ? ", and a later input's against the first input under the same scheduler"
            : "",
        options.sample ? " ~ marks an estimate." : "", of_energy));
}

}  // namespace

int compare(const Arguments& arguments) {
    const std::vector<std::string> schedulers = chosen_schedulers(arguments);
    // Every input is read before any runs, so that a mistake in the last shows at once.
    std::vector<Experiment> experiments;
    for (const std::string& input : arguments.inputs) {
        experiments.push_back(prepare_experiment(request_for(arguments, input), read_host_file));
    }

    int status = 0;
    // The first input's rows are set against the first of them, and the others against their like.
    struct Baseline {
        Costs costs;
        Json influences;
    };
    std::map<std::string, Baseline> baselines;
    Table reasons;
    Json results = Json::array();
    Table table = {{"Input", "Scheduler", "Kernel cycles", "Speed-up", "All cycles", "Speed-up",
                    "Instructions", "IPC", "SIMT", "L1 hits", "L2 hits", "Row hits"}};
    for (std::size_t i = 0; i < experiments.size(); ++i) {
        const std::string& input = arguments.inputs[i];
        for (const std::string& scheduler : schedulers) {
            const Stopwatch stopwatch;
            experiments[i].options.scheduler = scheduler;
            Run run(experiments[i], Run::Log::Dropped);
            const Gpu& gpu = run.gpu;
            run_with_progress(run, fmt::format("{} under {}", input, scheduler), false);
            if (const std::string failure = failure_of(gpu, run.host.get()); !failure.empty()) {
                fmt::print(stderr, "{}\n  in {} under {}\n", failure, printable(input), scheduler);
            }
            const bool has_faulted = status_of(gpu, run.host.get()) == RunStatus::Faulted;
            if (has_faulted || (run.host && run.host->result().rejected_launch)) {
                table.push_back({printable(input), scheduler, has_faulted ? "fault" : "failed"});
                results.emplace_back()["input"] = input;
                results.back()["scheduler"] = scheduler;
                results.back()["error"] =
                    error_json(has_faulted ? fault_of(gpu, run.host.get())
                                           : run.host->result().rejected_launch.value());
                status = kExitFault;
                continue;
            }
            const Baseline own = {costs_of(gpu), influences_of(gpu)};
            const Baseline& first = baselines.try_emplace("", own).first->second;
            const auto [like, is_first] = baselines.try_emplace(scheduler, own);
            const Baseline& baseline = is_first ? first : like->second;
            table.push_back(table_row(input, gpu, baseline.costs));
            const std::string reason = explain_difference(baseline.influences, own.influences);
            if (!reason.empty()) {
                reasons.push_back({fmt::format("{} {}", printable(input), scheduler), reason});
            }
            results.emplace_back()["input"] = input;
            results.back()["differs_by"] = reason;
            results.back().update(result_json(gpu, {stopwatch.seconds(), peak_host_bytes()},
                                              experiments[i], run.host.get()));
        }
    }
    if (arguments.json) {
        print_json(results);
    } else {
        print_comparison(table, reasons, experiments[0].log->config(),
                         experiments.size() > 1 && schedulers.size() > 1,
                         arguments.request.options);
    }
    return status;
}

}  // namespace warpscope::cli
