#include "runtime/interpreted/host_program.h"

#include <algorithm>

#include "runtime/interpreted/adapter.h"
#include "support/advice.h"

namespace warpscope {
namespace {

constexpr std::int64_t kSliceSteps = 4'000'000;
constexpr std::size_t kMostWarnings = 20;

Fault describe(const cuda::HostFault& fault, const cuda::Sources& sources) {
    Fault described = {sources.locate(fault.calls.empty() ? cuda::Position() : fault.calls[0]),
                       "host code: " + fault.cause,
                       {}};
    for (std::size_t i = 1; i < fault.calls.size(); ++i) {
        described.notes.push_back("called from " +
                                  std::string(file_name(sources.locate(fault.calls[i]).file)) +
                                  ":" + std::to_string(fault.calls[i].line));
    }
    return described;
}

}  // namespace

void Process::warn(const std::string& message) {
    const SourceLocation place = where();
    const auto is_here = [&](const cuda::Diagnostic& earlier) {
        return earlier.where.line == place.line && earlier.where.file == place.file;
    };
    if (result.warnings.size() < kMostWarnings && std::ranges::none_of(result.warnings, is_here)) {
        result.warnings.push_back({cuda::Diagnostic::Level::Warning, place, message});
    }
}

struct HostProgram::State {
    State(const cuda::Compilation& compilation, std::shared_ptr<CommandLog> commands, Module module,
          HostOptions options)
        : process(compilation, std::move(options)),
          log(std::move(commands)),
          adapter(process, *log, std::move(module)) {}

    Process process;
    std::shared_ptr<CommandLog> log;
    Adapter adapter;
    bool started = false;
};

HostProgram::HostProgram(const cuda::Compilation& compilation, std::shared_ptr<CommandLog> log,
                         Module module, HostOptions options)
    : state_(std::make_unique<State>(compilation, std::move(log), std::move(module),
                                     std::move(options))) {
    provide_c_library(state_->process);
    provide_files(state_->process);
    state_->adapter.watch_sleeps();
}

HostProgram::~HostProgram() = default;

void HostProgram::run_slice(const Gpu& gpu) {
    Process& process = state_->process;
    try {
        state_->adapter.resume(gpu);
        if (!std::exchange(state_->started, true)) {
            process.machine.start(process.options.arguments);
        }
        state_->adapter.run(kSliceSteps);
        if (process.machine.steps_run() > process.options.max_steps) {
            process.machine.fail("still running after " +
                                 counted(process.options.max_steps, "step") + ", " +
                                 advice::kHostStepLimit);
        }
        process.result.exit_status = process.machine.status();
    } catch (const cuda::HostFault& fault) {
        process.result.fault = describe(fault, *process.sources);
    }
    if (process.result.exit_status || process.result.fault) {
        state_->log->set_open(false);
    }
}

void HostProgram::collect(const Gpu& gpu) {
    state_->adapter.take_printed(gpu);
}

SourceLocation HostProgram::where() const {
    return state_->process.where();
}

const HostResult& HostProgram::result() const {
    return state_->process.result;
}

}  // namespace warpscope
