#include "python/native/job.h"

#include <nlohmann/json.hpp>

#include "analysis/explainer.h"
#include "analysis/result_json.h"
#include "cli/report.h"
#include "session/capture/capture.h"
#include "session/workload/element.h"
#include "sm/scheduler.h"

namespace warpscope::python {
namespace {

/// Taking the interpreter's lock back can cost 5 ms, so it is not done after every slice.
constexpr double kSecondsBetweenSignals = 0.05;

void handle_signals() {
    if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
    }
}

std::string note_on(const LoopWatch::Place& place, const std::string& message) {
    return cuda::Diagnostic{Severity::Note, place.where, message}.text() + "\n";
}

/// Passes on what the command line would print during a run, each part once.
class Echo {
public:
    explicit Echo(const nb::callable& listener) : listener_(listener) {}

    void say(const Run& run, std::string errors) {
        const auto add = [&](const std::vector<cuda::Diagnostic>& all, std::size_t& said) {
            for (; said < all.size(); ++said) {
                errors += all[said].text() + "\n";
            }
        };
        add(kernel_warnings(run.gpu), kernel_warnings_);
        if (run.host) {
            errors += unsaid(run.host->result().errors, errors_);
            add(run.host->result().warnings, host_warnings_);
        }
        listener_(to_bytes(unsaid(output_of(run.gpu, run.host.get()), output_)), to_bytes(errors));
    }

private:
    static std::string_view unsaid(std::string_view text, std::size_t& said) {
        return text.substr(std::min(text.size(), std::exchange(said, text.size())));
    }

    const nb::callable& listener_;
    std::size_t output_ = 0;
    std::size_t errors_ = 0;
    std::size_t kernel_warnings_ = 0;
    std::size_t host_warnings_ = 0;
};

}  // namespace

Job::Job(const std::string& input, const nb::dict& options) : request_(options) {
    const NativeWork work;
    const Stopwatch stopwatch;
    request_.experiment.input = input;
    experiment_ = prepare_experiment(request_.experiment, request_.read_file);
    seconds_ = stopwatch.seconds();
}

Job::Job(const Compiled& compiled, const std::string& name, const nb::dict& options)
    : request_(options), log_(std::make_shared<CommandLog>(compiled.config)), ptx_(compiled.ptx) {
    request_.experiment.input = name;
    experiment_.log = log_;
    experiment_.options = request_.experiment.options;
    experiment_.options.scheduler = checked_scheduler(experiment_.options.scheduler);
    experiment_.workload_path = compiled.program->files[0];
    experiment_.read_file = request_.read_file;
    experiment_.compilation = compiled.compilation;
    experiment_.module = log_->load(compiled.program);
}

Address Job::allocate(const std::string& name, Bytes bytes) {
    return log_->allocate(name, bytes).address;
}

void Job::retire(const std::string& name) {
    log_->free(log_->allocate(name, 1));
}

void Job::write(Address address, std::span<const std::byte> bytes) {
    log_->add(CopyCommand{address, PagedBytes(address, bytes)});
}

void Job::launch(LaunchRequest request, const SourceLocation& where) {
    log_->launch(experiment_.module, std::move(request), where);
}

void Job::finish(const nb::callable& echo) {
    const Stopwatch stopwatch;
    std::string notes;
    if (!log_ && experiment_.compilation && names_a_file(request_.experiment.input)) {
        for (const cuda::Diagnostic& remark : experiment_.compilation->remarks) {
            notes += remark.text() + "\n";
        }
    }
    {
        const NativeWork work;
        run_ = std::make_unique<Run>(
            experiment_, experiment_.options.keep_launches ? Run::Log::Kept : Run::Log::Dropped);
    }
    const Gpu& gpu = run_->gpu;
    const HostProgram* host = run_->host.get();
    Echo said(echo);
    LoopWatch watch;
    std::set<std::string> loops;
    do {
        {
            const NativeWork work;
            for (const Stopwatch turn; status_of(gpu, host) == RunStatus::Running &&
                                       turn.seconds() < kSecondsBetweenSignals;) {
                run_->run_slice();
            }
        }
        const std::optional<LoopWatch::Place> loop = watch.look(gpu, host, stopwatch.seconds());
        if (loop && loops.insert(note_on(*loop, "")).second) {
            notes += note_on(*loop, loop->message + ". The run goes on until it is interrupted");
        }
        handle_signals();
        said.say(*run_, std::exchange(notes, ""));
    } while (status_of(gpu, host) == RunStatus::Running);
    seconds_ += stopwatch.seconds();
    if (status_of(gpu, host) == RunStatus::Faulted) {
        throw Fault(fault_of(gpu, host));
    }
}

nb::str Job::whereabouts() const {
    const auto place = run_ ? LoopWatch().locate(run_->gpu, run_->host.get()) : std::nullopt;
    return to_str(place ? note_on(*place, place->message) : "");
}

nb::dict Job::reports(const nb::callable& echo) const {
    const Stopwatch stopwatch;
    const Gpu& gpu = run_->gpu;
    std::optional<Explainer> explainer;
    if (gpu.options().keep_launches) {
        const NativeWork work;
        explainer.emplace(gpu, &experiment_, gpu.options().threads);
    }
    while (explainer && !explainer->is_done()) {
        std::string answers;
        {
            const NativeWork work;
            for (const std::string& answer : explainer->advance(kSecondsBetweenSignals)) {
                answers += printable(answer) + "\n";
            }
        }
        handle_signals();
        echo(to_bytes(""), to_bytes(answers));
    }
    Files texts;
    {
        const NativeWork work;
        const Explanation said = explainer ? explainer->explanation() : estimate(gpu, &experiment_);
        const HostUsage usage = {seconds_ + stopwatch.seconds(), peak_host_bytes()};
        const cli::ReportContent content(gpu, request_.experiment.input, said.verdict);
        texts = {{"json", to_text(result_json(gpu, usage, experiment_, run_->host.get(), &said))},
                 {"text", cli::report_text(content, experiment_, usage.seconds)},
                 {"html", cli::report_html(content, experiment_)}};
    }
    nb::dict all;
    for (const auto& [kind, text] : texts) {
        all[kind.c_str()] = to_str(text);
    }
    return all;
}

nb::bytes Job::read(Address address, Bytes bytes) const {
    const std::vector<std::byte> data = run_->gpu.read({"", address, bytes});
    return nb::bytes(data.data(), data.size());
}

nb::tuple Job::buffer(const std::string& name) const {
    const Allocation& found = experiment_.buffer(name);
    return nb::make_tuple(found.address, found.bytes,
                          to_str(element_type_name(experiment_.buffer_types.at(name))));
}

nb::dict Job::files_written() const {
    nb::dict all;
    for (const auto& [path, bytes] : run_->host ? run_->host->result().files : Files()) {
        all[to_str(path)] = to_bytes(bytes);
    }
    return all;
}

void Job::save_capture(const std::string& path) const {
    CaptureWriter capture(path);
    capture.add_module(experiment_.module, ptx_, experiment_);
    capture.add_commands(*log_);
    capture.finish();
}

}  // namespace warpscope::python
