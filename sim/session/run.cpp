#include "session/run.h"

#include "gpu/host_trace.h"

namespace warpscope {
namespace {

/// Each run of a program writes a log of its own.
Gpu start(const Experiment& experiment, std::shared_ptr<HostProgram>& host,
          std::shared_ptr<CommandLog>& log) {
    if (!experiment.has_main()) {
        return experiment.start();
    }
    log = std::make_shared<CommandLog>(*experiment.log);
    host = std::make_shared<HostProgram>(*experiment.compilation, log, experiment.module,
                                         experiment.host);
    return {log, experiment.options};
}

/// A host that fails on a value, as by an assertion, may have read it too early. That race says
/// more, and shows only when the GPU has caught up.
bool may_yet_race(const Gpu& gpu) {
    const HostTrace* trace = gpu.log().host_trace.get();
    return trace != nullptr && trace->has_open_accesses && gpu.status() == RunStatus::Running;
}

}  // namespace

Run::Run(const Experiment& experiment, Log log) : gpu(start(experiment, host, dropped_log)) {
    if (log == Log::Kept) {
        dropped_log = nullptr;
    }
}

Run Run::only_run_of(Experiment& experiment) {
    const auto log = std::make_shared<CommandLog>(*experiment.log);
    experiment.log = log;
    Run run(experiment, Log::Dropped);
    run.dropped_log = experiment.has_main() ? run.dropped_log : log;
    return run;
}

void Run::run_slice() {
    gpu.run_slice();
    if (dropped_log) {
        drop_what_is_done(*dropped_log, gpu);
    }
    serve_host(gpu, host.get());
}

void Run::run() {
    while (status_of(gpu, host.get()) == RunStatus::Running) {
        run_slice();
    }
}

RunStatus status_of(const Gpu& gpu, const HostProgram* host) {
    return host != nullptr && host->result().fault && !may_yet_race(gpu) ? RunStatus::Faulted
                                                                         : gpu.status();
}

const Fault& fault_of(const Gpu& gpu, const HostProgram* host) {
    const bool is_hosts = host != nullptr && host->result().fault &&
                          (gpu.status() != RunStatus::Faulted || !gpu.fault().is_from_check);
    return is_hosts ? host->result().fault.value() : gpu.fault();
}

std::string failure_of(const Gpu& gpu, const HostProgram* host) {
    if (status_of(gpu, host) == RunStatus::Faulted) {
        return fault_of(gpu, host).text();
    }
    if (host == nullptr) {
        return "";
    }
    if (const std::optional<Fault>& rejected = host->result().rejected_launch) {
        return rejected->text();
    }
    const int status = host->result().exit_status.value_or(0);
    return status == 0 ? "" : "the program ended with status " + std::to_string(status);
}

std::string_view output_of(const Gpu& gpu, const HostProgram* host) {
    return host != nullptr ? host->result().output : gpu.printed();
}

std::vector<cuda::Diagnostic> kernel_warnings(const Gpu& gpu) {
    std::vector<cuda::Diagnostic> all;
    for (const KernelWarning& warning : gpu.memory().warnings()) {
        all.push_back({Severity::Warning, warning.where, warning.message});
    }
    return all;
}

void serve_host(const Gpu& gpu, HostProgram* host) {
    if (host != nullptr && gpu.waits_for_host()) {
        host->run_slice(gpu);
    } else if (host != nullptr && gpu.status() != RunStatus::Running) {
        host->collect(gpu);
    }
}

}  // namespace warpscope
