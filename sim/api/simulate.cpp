#include <nlohmann/json.hpp>

#include "analysis/result_json.h"
#include "session/assignments.h"
#include "session/nvcc_flags.h"
#include "session/run.h"
#include "support/os/host.h"
#include "warpscope/warpscope.h"

namespace warpscope {
namespace {

ExperimentRequest request_for(const Simulation& simulation, const FileReader& read_file) {
    ExperimentRequest request = {simulation.input,
                                 simulation.gpu,
                                 {},
                                 {.scheduler = simulation.scheduler,
                                  .seed = simulation.seed,
                                  .functional = simulation.functional,
                                  .threads = std::max(simulation.threads, 1U),
                                  .sample = simulation.sample,
                                  .forgive_reads = simulation.forgive_reads}};
    request.set = assignments_of(simulation.settings);
    obey_nvcc_flags(simulation.compiler_flags, request.compile);
    request.host.arguments = simulation.arguments;
    request.host.open = [&](const std::string& path) -> std::optional<std::string> {
        const bool is_named =
            simulation.reads_disk && std::ranges::count(simulation.arguments, path) != 0;
        if (simulation.files.contains(path) || (is_named && host_file_exists(path))) {
            return read_file(path);
        }
        return std::nullopt;
    };
    return request;
}

}  // namespace

SimulationResult simulate(const Simulation& simulation) {
    const Stopwatch stopwatch;
    const FileReader read_file = [&](const std::string& path) {
        const auto given = simulation.files.find(path);
        if (given == simulation.files.end() && !simulation.reads_disk) {
            throw InputError({path}, "it is not among the files that were given");
        }
        return given != simulation.files.end() ? given->second : read_host_file(path);
    };
    try {
        const Experiment experiment =
            prepare_experiment(request_for(simulation, read_file), read_file);
        Run run(experiment, Run::Log::Dropped);
        run.run();
        if (status_of(run.gpu, run.host.get()) == RunStatus::Faulted) {
            throw SimulationError(fault_of(run.gpu, run.host.get()).text());
        }
        const Json json = result_json(run.gpu, {stopwatch.seconds(), peak_host_bytes()}, experiment,
                                      run.host.get());
        return {json["cycles"], json["warp_instructions"], json.value("exit_status", 0),
                json["stdout"], to_text(json)};
    } catch (const InputError& error) {
        throw SimulationError(error.what());
    }
}

const char* version() {
    return WARPSCOPE_VERSION;
}

}  // namespace warpscope
