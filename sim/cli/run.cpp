// warpscope run and explain: one input, and a readable report or JSON.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/error_json.h"
#include "cli/checkpointer.h"
#include "cli/explain.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/run_outputs.h"
#include "cli/written_launch.h"
#include "support/os/host.h"
#include "support/text.h"

namespace warpscope::cli {

int run(const Arguments& arguments) {
    const Stopwatch stopwatch;
    check_explainable(arguments);
    FileDigests files;
    const std::string& input = arguments.request.input;
    ExperimentRequest request = request_for(arguments, input);
    if (!arguments.launch.empty()) {
        request.workload = workload_for(arguments.launch, input);
        request.input = kWrittenLaunch;
    }
    request.host.open = supplied_files(arguments, noting_reader(files));
    Experiment experiment = prepare_experiment(request, noting_reader(files));
    RunOutputs outputs(arguments, experiment, files);
    if (experiment.compilation && !arguments.json && !arguments.quiet && names_a_file(input)) {
        print_diagnostics(experiment.compilation->remarks);
    }
    Run run = outputs.log() == Run::Log::Kept ? Run(experiment) : Run::only_run_of(experiment);
    const Gpu& gpu = run.gpu;
    const HostProgram* host = run.host.get();
    outputs.note_start(gpu);
    {
        Checkpointer checkpointer(arguments, experiment, files, run.gpu);
        run_with_progress(run, input, !arguments.json,
                          [&](ProgressLine& line) { return checkpointer.go_on(line); });
        if (status_of(gpu, host) == RunStatus::Running) {
            return checkpointer.exit_status();
        }
    }
    const bool has_faulted = status_of(gpu, host) == RunStatus::Faulted;
    const std::string_view output = output_of(gpu, host);
    if (!arguments.json && (has_faulted || !arguments.quiet) && !output.empty() &&
        !output.ends_with('\n')) {
        print_line("");
    }
    int status = host != nullptr ? host->result().exit_status.value_or(0) : 0;
    if (has_faulted) {
        std::fflush(stdout);
        fmt::print(stderr, "{}\n", fault_of(gpu, host).text());
        if (arguments.json) {
            Json document = error_document(error_json(fault_of(gpu, host)));
            document["stdout"] = output;
            print_json(document);
        }
        return outputs.save_capture(gpu) ? kExitFault : kExitBadInput;
    }
    status = outputs.save_results(run) ? status : kExitBadInput;
    note_if_nothing_timed(gpu);
    if (arguments.json || !arguments.quiet || !arguments.html.empty()) {
        const Explanation explanation = explain(arguments, gpu, experiment);
        const auto content = [&] { return ReportContent(gpu, input, explanation.verdict); };
        if (arguments.json) {
            const ResultDocument document(gpu, &experiment, explanation);
            print_json(document, document.frame({stopwatch.seconds(), peak_host_bytes()}, host));
        } else if (!arguments.quiet) {
            fmt::print("{}", report_text(content(), experiment, stopwatch.seconds()));
        }
        if (!arguments.html.empty() && !outputs.save_html(report_html(content(), experiment))) {
            status = kExitBadInput;
        }
    }
    return outputs.save_capture(gpu) ? status : kExitBadInput;
}

}  // namespace warpscope::cli
