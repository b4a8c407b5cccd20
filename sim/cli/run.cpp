// warpscope run: one input, and a readable report or JSON.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/suggest.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "experiment/exports.h"
#include "experiment/result_json.h"
#include "experiment/summary.h"
#include "host/host.h"

namespace warpscope::cli {
namespace {

constexpr std::size_t kLaunchesInFull = 8;
constexpr std::size_t kCopiesShown = 24;
constexpr std::size_t kHottestLines = 5;
constexpr double kLeastShareShown = 0.005;
constexpr double kBarWidth = 40;

struct Dump {
    Allocation buffer;
    std::string path;
};

std::vector<Dump> parse_dumps(const std::vector<std::string>& texts, const Experiment& experiment) {
    std::vector<Dump> dumps;
    for (const std::string& text : texts) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos || equals + 1 == text.size()) {
            throw InputError({}, "--dump takes BUFFER=FILE, not " + quote(text));
        }
        dumps.push_back({experiment.buffer(text.substr(0, equals)), text.substr(equals + 1)});
    }
    return dumps;
}

void print_figures(const Summary& summary) {
    const std::size_t height = divide_up<std::size_t>(summary.rows.size(), 2);
    Table table(height);
    for (std::size_t i = 0; i < summary.rows.size(); ++i) {
        std::vector<std::string>& row = table[i % height];
        row.push_back((i < height ? "" : "    ") + summary.rows[i].label);
        row.push_back(summary.rows[i].value);
    }
    print_table(table, "lrlr", "  ");
}

void print_stalls(const Summary& summary) {
    std::vector<std::size_t> order(kStallCount);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t i) { return summary.stall_shares[i]; });
    Table table;
    for (const std::size_t stall : order) {
        if (const double share = summary.stall_shares[stall]; share >= kLeastShareShown) {
            table.push_back(
                {std::string(kStalls[stall].label), percent(share),
                 std::string(static_cast<std::size_t>(std::lround(share * kBarWidth)), '#')});
        }
    }
    print_line("\n  Where the warps' time went");
    print_table(table, "lrl", "    ");
}

void print_hottest_lines(LaunchMetrics metrics, const Experiment& experiment) {
    std::ranges::stable_sort(metrics.lines, std::greater(), [](const LineCounters& line) {
        return line.counters.resident_cycles();
    });
    metrics.lines.resize(std::min(metrics.lines.size(), kHottestLines));
    Table table;
    for (const LineCounters& line : metrics.lines) {
        const std::string text = experiment.source_text(line.file).value_or("");
        const std::vector<std::string_view> lines = split(text, '\n');
        std::string code(line.line - 1 < lines.size() ? trim(lines[line.line - 1]).substr(0, 72)
                                                      : "");
        std::ranges::replace(code, '\t', ' ');
        table.push_back(
            {fmt::format("{}:{}", file_name(line.file), line.line),
             percent(ratio(line.counters.resident_cycles(), metrics.total.resident_cycles())),
             printable(code)});
    }
    print_line("\n  By source line");
    print_table(table, "lrl", "    ");
}

void print_launch(const LaunchResult& launch, const Experiment& experiment) {
    const GpuConfig& config = experiment.log->config();
    const Summary summary = summarise(launch, config, experiment.options.functional);
    print_line("\n" + summary.title +
               (launch.start_cycle == 0 ? "" : ", from cycle " + with_commas(launch.start_cycle)));
    print_figures(summary);
    if (!experiment.options.functional) {
        print_stalls(summary);
        print_hottest_lines(LaunchMetrics(launch, config), experiment);
    }
    if (!summary.findings.empty()) {
        print_line("\n  Findings");
    }
    for (const Finding& finding : summary.findings) {
        print_line(
            fmt::format("    {}:{}: {}", file_name(finding.file), finding.line, finding.message));
    }
}

void print_transfers(const Gpu& gpu) {
    Table table = {{"Copy", "To", "Stream", "Bytes", "Start", "Cycles"}};
    for (const TransferResult& copy :
         std::span(gpu.transfers()).first(std::min(gpu.transfers().size(), kCopiesShown))) {
        table.push_back({printable(copy.buffer), copy.to_device ? "device" : "host",
                         std::to_string(copy.stream), with_commas(copy.bytes),
                         with_commas(copy.start_cycle), with_commas(copy.cycles)});
    }
    print_line("");
    print_table(table, "llrrrr");
    if (gpu.transfers().size() > kCopiesShown) {
        print_line(fmt::format("--json has all {} copies.", gpu.transfers().size()));
    }
}

using Save = std::function<void(const std::string&, std::span<const std::byte>)>;

/// Each goes by its name alone, so that the program cannot choose the folder.
void save_files(const HostResult& result, const std::string& folder, const Save& save) {
    for (const auto& [path, bytes] : result.files) {
        if (folder.empty()) {
            fmt::print(stderr,
                       "warpscope: note: the program wrote {}, which --output-dir would save\n",
                       printable(quote(path)));
        } else {
            save(folder + "/" + std::string(file_name(path)), std::as_bytes(std::span(bytes)));
        }
    }
}

std::string dram_trace_csv(const Gpu& gpu) {
    constexpr std::array<const char*, 5> kNames = {"RD", "WR", "ACT", "PRE", "REF"};
    std::string text = "channel,clock,command,bank,row\n";
    for (unsigned channel = 0; channel < gpu.config().dram.channels; ++channel) {
        for (const DramTraceEntry& entry : gpu.dram_trace(channel)) {
            text += fmt::format(
                "{},{},{},{},{}\n", channel, entry.clock,
                kNames[static_cast<std::size_t>(entry.command)],
                entry.bank == DramTraceEntry::kAllBanks ? "all" : std::to_string(entry.bank),
                entry.command <= DramCommand::Activate ? std::to_string(entry.row) : "");
        }
    }
    return text;
}

void print_report(const Gpu& gpu, const Experiment& experiment, const std::string& input,
                  double seconds) {
    const std::string outcome =
        gpu.options().functional ? "functional run"
                                 : fmt::format("{} scheduler, {} ({:.1f} us at {} MHz)",
                                               gpu.options().scheduler, counted(gpu.now(), "cycle"),
                                               ratio(gpu.now(), gpu.config().chip.clock_mhz),
                                               gpu.config().chip.clock_mhz);
    print_line(fmt::format("{} on {}: {}", printable(input), gpu.config().name, outcome));
    for (std::size_t index = 0; index < std::min(gpu.launch_count(), kLaunchesInFull); ++index) {
        print_launch(gpu.launch(index), experiment);
    }
    if (gpu.launch_count() > kLaunchesInFull) {
        print_line(fmt::format("\n--json has all {} launches.", gpu.launch_count()));
    }
    if (!gpu.transfers().empty()) {
        print_transfers(gpu);
    }
    print_line(fmt::format("\nSimulated in {:.2f} s.", seconds));
}

}  // namespace

int run(const Arguments& arguments) {
    const Stopwatch stopwatch;
    const Experiment experiment =
        prepare_experiment(request_for(arguments, arguments.request.input), read_host_file);
    const std::vector<Dump> dumps = parse_dumps(arguments.dumps, experiment);
    if (experiment.compilation && !arguments.json && !arguments.quiet &&
        names_a_file(arguments.request.input)) {
        print_diagnostics(experiment.compilation->remarks);
    }
    Run run(experiment);
    const Gpu& gpu = run.gpu;
    const HostProgram* host = run.host.get();
    const std::optional<Gpu> start = arguments.trace.empty() ? std::nullopt : std::optional(gpu);
    run_with_progress(run, arguments.request.input, !arguments.json);
    const bool has_faulted = status_of(gpu, host) == RunStatus::Faulted;
    const std::string_view output = output_of(gpu, host);
    if (!arguments.json && (has_faulted || !arguments.quiet) && !output.empty() &&
        !output.ends_with('\n')) {
        print_line("");
    }
    if (has_faulted) {
        std::fflush(stdout);
        fmt::print(stderr, "{}\n", fault_of(gpu, host).text());
        return kExitFault;
    }
    // Neither a closed pipe nor a dump that cannot be written loses the rest of a long run.
    int status = host != nullptr ? host->result().exit_status.value_or(0) : 0;
    const auto save = [&status](const std::string& path, std::span<const std::byte> bytes) {
        try {
            write_host_file(path, bytes);
        } catch (const InputError& error) {
            fmt::print(stderr, "{}\n", error.what());
            status = kExitBadInput;
        }
    };
    for (const Dump& dump : dumps) {
        save(dump.path, gpu.read(dump.buffer));
    }
    if (host != nullptr) {
        save_files(host->result(), arguments.output_folder, save);
    }
    if (experiment.options.trace_dram) {
        const std::string trace = dram_trace_csv(gpu);
        save(arguments.dram_trace, std::as_bytes(std::span(trace)));
    }
    if (start) {
        const std::string trace = perfetto_trace(gpu, *start, 0);
        save(arguments.trace, std::as_bytes(std::span(trace)));
    }
    if (arguments.json) {
        print_line(
            to_text(result_json(gpu, {stopwatch.seconds(), peak_host_bytes()}, experiment, host)));
    } else if (!arguments.quiet) {
        print_report(gpu, experiment, arguments.request.input, stopwatch.seconds());
    }
    return status;
}

}  // namespace warpscope::cli
