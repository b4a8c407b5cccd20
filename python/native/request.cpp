#include "python/native/request.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/commands.h"
#include "support/os/host.h"

namespace warpscope::python {
namespace {

constexpr std::size_t kLargestKeptFile = 2 << 20;

template <class T>
void take(const nb::dict& options, const char* key, T& target) {
    if (!options[key].is_none()) {
        target = nb::cast<T>(options[key]);
    }
}

RunOptions run_options(const nb::dict& options) {
    RunOptions run = {.threads = available_cores(), .adapt_threads = options["threads"].is_none()};
    take(options, "scheduler", run.scheduler);
    take(options, "seed", run.seed);
    take(options, "threads", run.threads);
    take(options, "functional", run.functional);
    take(options, "sample", run.sample);
    take(options, "check", run.check);
    take(options, "forgive_reads", run.forgive_reads);
    take(options, "explain", run.keep_launches);
    if (!options["max_cycles"].is_none()) {
        run.max_cycles = nb::cast<Cycle>(options["max_cycles"]);
    }
    if (!options["timed"].is_none()) {
        run.timed = LaunchSelection::parse(nb::cast<std::string>(options["timed"]));
    }
    return run;
}

}  // namespace

Request::Request(const nb::dict& options) : experiment{.options = run_options(options)} {
    take(options, "gpu", experiment.gpu);
    take(options, "settings", experiment.set);
    take(options, "ptx", experiment.ptx);
    take(options, "keep_branches", experiment.compile.keep_branches);
    take(options, "more_sources", experiment.compile.more_sources);
    take(options, "args", experiment.host.arguments);
    take(options, "max_host_steps", experiment.host.max_steps);
    experiment.host.input = from_bytes(options["stdin"]);
    obey_nvcc_flags(nb::cast<std::vector<std::string>>(options["compiler_flags"]),
                    experiment.compile);

    const auto given = std::make_shared<Files>();
    for (const auto& [path, bytes] : nb::cast<nb::dict>(options["files"])) {
        (*given)[nb::cast<std::string>(path)] = from_bytes(bytes);
    }
    read_file = [given, kept = kept_](const std::string& path) {
        std::string bytes = given->contains(path) ? given->at(path) : read_host_file(path);
        (*kept)[path] = bytes.size() <= kLargestKeptFile ? std::optional(bytes) : std::nullopt;
        return bytes;
    };

    cli::Arguments supplied = {.request = experiment};
    take(options, "readable", supplied.files);
    experiment.host.open = [given, read = read_file,
                            from_disk =
                                cli::supplied_files(supplied, read_file)](const std::string& path) {
        return given->contains(path) ? std::optional(read(path)) : from_disk(path);
    };
}

nb::dict Request::files_read() const {
    nb::dict all;
    for (const auto& [path, bytes] : *kept_) {
        all[to_str(path)] = bytes ? nb::object(to_bytes(*bytes)) : nb::none();
    }
    return all;
}

}  // namespace warpscope::python
