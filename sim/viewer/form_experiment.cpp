#include "viewer/form_experiment.h"

#include <fmt/core.h>

#include <cstring>

#include "session/cuda_source.h"
#include "session/workload/contents.h"
#include "sm/scheduler.h"
#include "support/bits.h"
#include "support/os/host.h"
#include "support/suggest.h"
#include "viewer/launch_form.h"

namespace warpscope {
namespace {

/// It stands where a message would name a file.
constexpr const char* kFormPlace = "Setup panel";

struct CompiledForm {
    CompiledSource source;
    cuda::LaunchValues values;
};

CompiledSource compile_reading(const ExperimentRequest& request, const GpuConfig& config,
                               const FileReader& read_file, FormReading& reading,
                               LaunchForm& shown) {
    cuda::CompileOptions options = request.compile;
    options.host_code = false;
    const auto epilogue = [&](cuda::Unit& unit) {
        try {
            reading.read(unit);
        } catch (const cuda::CompileError&) {
            shown = reading.form;
            throw;
        } catch (const InputError& error) {
            shown = reading.form;
            throw InputError({kFormPlace}, error.cause());
        }
        shown = reading.form;
        if (shown.kernels.empty()) {
            throw NeedsLaunch(request.input, {});
        }
    };
    return compile_for(config, read_file(request.input), request.input, options, read_file,
                       epilogue);
}

/// A template's types are guessed to be floats, or ints if its body does not allow that.
CompiledForm compile_form(const ExperimentRequest& request, const GpuConfig& config,
                          const FileReader& read_file, LaunchForm& form) {
    FormReading first = {form, "float"};
    FormReading second = {form, "int"};
    std::vector<cuda::Diagnostic> errors;
    for (FormReading* reading : {&first, &second}) {
        try {
            CompiledSource source = compile_reading(request, config, read_file, *reading, form);
            return {std::move(source), std::move(reading->values)};
        } catch (const cuda::CompileError& error) {
            if (first.instance.empty()) {
                throw;
            }
            errors = errors.empty() ? error.errors() : errors;
        }
        if (!first.has_guessed_type) {
            break;
        }
    }
    form = first.form;
    errors.insert(
        errors.begin(),
        {Severity::Error,
         {kFormPlace},
         fmt::format("Template arguments: {} does not compile with {}{}", form.kernel,
                     first.instance,
                     first.has_guessed_type ? ". That is a guess, so type the right ones" : "")});
    throw cuda::CompileError(std::move(errors));
}

std::vector<std::byte> contents_of(const cuda::LaunchBuffer& buffer, Type type, Bytes bytes) {
    using Fill = cuda::LaunchBuffer::Fill;
    if (buffer.fill != Fill::Pattern) {
        const Contents contents = {buffer.name, type,
                                   static_cast<std::size_t>(bytes / size_of(type))};
        return buffer.fill == Fill::Iota ? contents.iota() : contents.random();
    }
    std::vector<std::byte> data(static_cast<std::size_t>(bytes));
    const std::size_t each = buffer.pattern.size();
    for (std::size_t at = 0; at + each <= data.size(); at += each) {
        std::memcpy(&data[at], buffer.pattern.data(), each);
    }
    return data;
}

/// `held` is the bytes of the buffers so far.
Address add_buffer(const cuda::LaunchBuffer& buffer, Bytes& held, Experiment& experiment,
                   CommandLog& log) {
    const Type type = element_type(buffer.element).value_or(Type::S32);
    const auto bytes = round_up<Bytes>(buffer.bytes, size_of(type));
    const char* field = "Count";
    try {
        const Allocation allocation = log.allocate(buffer.name, bytes, {});
        held += bytes;
        if (held > kMaxInitialBytes) {
            throw InputError({}, fmt::format("the buffers come to {} MiB, and the limit is {}",
                                             held >> 20, kMaxInitialBytes >> 20));
        }
        field = "Contents";
        log.copy_to_device(allocation, contents_of(buffer, type, bytes));
        experiment.buffers.push_back(allocation);
        experiment.buffer_types[buffer.name] = type;
        return allocation.address;
    } catch (const InputError& error) {
        throw InputError({kFormPlace},
                         fmt::format("{} of {}: {}", field, quote(buffer.name), error.cause()));
    }
}

void add_launch(const cuda::LaunchValues& values, Experiment& experiment, CommandLog& log) {
    const std::vector<Kernel>& kernels = experiment.module.program->kernels;
    const auto index = static_cast<std::size_t>(
        std::ranges::find(kernels, values.symbol, &Kernel::name) - kernels.begin());
    const Kernel& kernel = kernels.at(index);
    if (kernel.unsupported) {
        throw InputError(*kernel.unsupported);
    }
    LaunchRequest request = {index,
                             {values.grid[0], values.grid[1], values.grid[2]},
                             {values.block[0], values.block[1], values.block[2]},
                             std::vector<std::byte>(kernel.parameter_bytes),
                             values.shared_bytes};
    for (std::size_t i = 0; i < values.arguments.size(); ++i) {
        const Parameter& parameter = kernel.parameters.at(i);
        std::memcpy(&request.parameters[parameter.offset], values.arguments[i].data(),
                    std::min<std::size_t>(parameter.bytes, values.arguments[i].size()));
    }
    Bytes held = 0;
    for (const cuda::LaunchBuffer& buffer : values.buffers) {
        const Address address = add_buffer(buffer, held, experiment, log);
        const Bytes offset = kernel.parameters[buffer.parameter].offset + buffer.offset;
        std::memcpy(&request.parameters[static_cast<std::size_t>(offset)], &address,
                    sizeof address);
    }
    log.launch(experiment.module, request, {kFormPlace});
}

}  // namespace

Experiment prepare_from_form(const ExperimentRequest& request, LaunchForm& form,
                             const FileReader& read_file) {
    const auto log = std::make_shared<CommandLog>(prepare_gpu(request.gpu, request.set, read_file));
    Experiment experiment = {log, request.options, {}, request.input, read_file};
    experiment.options.scheduler = checked_scheduler(request.options.scheduler);

    const Stopwatch stopwatch;
    const CompiledForm compiled = compile_form(request, log->config(), read_file, form);
    experiment.compile_seconds = stopwatch.seconds();
    const auto compilation = std::make_shared<cuda::Compilation>(*compiled.source.compilation);
    for (const std::string& warning : compiled.values.warnings) {
        compilation->remarks.push_back({Severity::Warning, {kFormPlace}, warning});
    }
    experiment.compilation = compilation;
    experiment.module = log->load(compiled.source.program, {request.input});
    add_launch(compiled.values, experiment, *log);
    return experiment;
}

}  // namespace warpscope
