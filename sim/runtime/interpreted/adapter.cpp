#include "runtime/interpreted/adapter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/suggest.h"

namespace warpscope {
namespace {

using cuda::Words;
using runtime::MemoryKind;

static_assert(cuda::HostMemory::kFirstObject << 32 == kFirstHostAddress);
static_assert(kManagedPageBytes % cuda::Environment::kGrainBytes == 0);

/// From the start of the word at `place` to the end of its file.
std::string_view source_from(const cuda::Sources& sources, cuda::Position place) {
    if (place.line == 0) {
        return {};
    }
    std::string_view text = sources.files()[place.file].text;
    for (std::uint32_t line = 1; line < place.line && !text.empty(); ++line) {
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    }
    std::size_t at = std::min<std::size_t>(std::max<int>(place.column, 1) - 1, text.size());
    while (at != 0 && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0) {
        --at;
    }
    return text.substr(at);
}

/// That of the first allocating call in the statement with which `text` starts, or nothing.
std::string_view first_argument(std::string_view text) {
    text = text.substr(0, text.find(';'));
    const std::size_t call = std::min(text.find("cudaMalloc"), text.find("cudaHostAlloc"));
    const std::size_t start = text.find('(', call);
    int depth = 0;
    for (std::size_t at = start; at < text.size(); ++at) {
        // A comma between angle brackets is in a cast's type.
        const bool is_arrow = text[at] == '>' && text[at - 1] == '-';
        depth += std::string_view("([<").find(text[at]) != text.npos ? 1 : 0;
        depth -= std::string_view(")]>").find(text[at]) != text.npos && !is_arrow ? 1 : 0;
        if (text[at] == ',' && depth == 1) {
            return text.substr(start + 1, at - start - 1);
        }
    }
    return {};
}

/// "d_a" from the first argument of cudaMalloc, which might be "(void **)&d_a".
std::string buffer_name(std::string_view argument) {
    argument = trim(argument.substr(0, argument.find_last_not_of(") ") + 1));
    const std::size_t mark = argument.find('&') != std::string_view::npos
                                 ? argument.find('&')
                                 : argument.find_last_of("*)");
    argument = argument.substr(mark + 1);
    return std::string(
        argument.substr(std::min(argument.find_first_not_of("() "), argument.size())));
}

}  // namespace

Adapter::Adapter(Process& process, CommandLog& log, Module module)
    : process_(process), module_(std::move(module)), runtime_(log) {
    runtime_.add_module(module_);
    for (const std::string_view name : runtime::Runtime::call_names()) {
        process.provide(name, [this, name](Words arguments) {
            process_.machine.return_loans();
            const std::optional<runtime::Status> status = runtime_.call(*this, name, arguments);
            return status ? *status : (process_.machine.postpone(), runtime::cudaSuccess);
        });
    }
    process.provide("__push_configuration", [this](Words a) {
        configurations_.push_back(
            {0, process_.read<Dim3>(a[0]), process_.read<Dim3>(a[1]), a[2], a[3]});
        return 0U;
    });
    process.provide("__nanoseconds", [this](Words) {
        process_.machine.return_loans();
        return runtime_.read_clock(*this);
    });
    process.environment.launch = [this](Address kernel, Words a) { launch(kernel, a); };
    process.environment.foreign = [this](Address address, Bytes bytes, bool write) {
        return reach(address, bytes, write);
    };
    process.environment.lend = [this](Address address, bool write) { return lend(address, write); };
    process.environment.managed = [this](const cuda::ir::Global& global) {
        return runtime::find_variable(module_, global.name).value_or(Allocation()).address;
    };
}

void Adapter::resume(const Gpu& gpu) {
    has_launched_ = has_launched_ && !runtime_.is_waiting();
    take_printed(gpu);
    runtime_.resume(*this, gpu);
}

void Adapter::run(std::int64_t steps) {
    cuda::Machine& machine = process_.machine;
    if (!machine.is_interrupted()) {
        if (const std::optional<runtime::HostFunction> due = runtime_.begin_host_function(*this)) {
            const std::array<runtime::Word, 3> arguments = {due->stream, due->status, due->data};
            machine.interrupt(due->function, Words(arguments).last(due->is_callback ? 3 : 1));
        }
    }
    const bool is_in_function = machine.is_interrupted();
    machine.run(steps);
    machine.return_loans();
    if (is_in_function && !machine.is_interrupted()) {
        runtime_.end_host_function(*this);
    } else if (!machine.status()) {
        runtime_.poll(*this);  // It may be waiting for one of them with no call at all.
    }
}

void Adapter::watch_sleeps() {
    process_.provide("__sleep",
                     [this, sleep = process_.environment.services.at("__sleep")](Words a) {
                         if (runtime_.needs_polling()) {
                             process_.machine.pause();
                         }
                         return sleep(a);
                     });
}

std::vector<std::byte> Adapter::read(const runtime::Rows& rows) {
    std::vector<std::byte> data;
    for (Bytes row = 0; row < rows.count; ++row) {
        const std::span<std::byte> bytes = process_.machine.bytes(rows.row(row), rows.bytes, false);
        data.insert(data.end(), bytes.begin(), bytes.end());
    }
    return data;
}

void Adapter::write(const runtime::Rows& rows, std::span<const std::byte> data) {
    for (Bytes row = 0; row < rows.count; ++row) {
        const std::span<std::byte> place = process_.machine.bytes(rows.row(row), rows.bytes, true);
        std::copy_n(data.data(), place.size(), place.data());
        data = data.subspan(place.size());
    }
}

/// With --ptx the device's code comes from elsewhere, and may not match.
std::optional<runtime::LoadedKernel> Adapter::kernel_at(Address address) {
    const cuda::Routine* routine = process_.machine.routine_at(address);
    if (routine == nullptr || !routine->is_kernel) {
        return std::nullopt;
    }
    const std::optional<runtime::LoadedKernel> kernel =
        runtime::find_kernel(module_, routine->symbol);
    if (!kernel) {
        process_.machine.fail(routine->is_library
                                  ? "nvcc's PTX lacks the kernels of the built-in cuBLAS and "
                                    "cuRAND; run the program from its source alone"
                                  : "the device's code has no kernel " + quote(routine->symbol));
    }
    if (!kernel->code().unsupported &&
        !std::ranges::equal(kernel->code().parameters, routine->parameters, {}, &Parameter::bytes,
                            &cuda::ir::Parameter::bytes)) {
        process_.machine.fail("the device's code has other parameters for " + quote(routine->name));
    }
    return kernel;
}

std::optional<Allocation> Adapter::variable_at(Address address) {
    const cuda::ir::Global* global = process_.machine.global_at(address);
    return global == nullptr || global->space == cuda::ir::Space::Generic
               ? std::nullopt
               : runtime::find_variable(module_, global->name);
}

std::string Adapter::name_buffer(MemoryKind /*kind*/, const char* role) {
    const cuda::Position place = process_.machine.where();
    const std::string name = buffer_name(first_argument(source_from(*process_.sources, place)));
    return name.empty() ? role : name;
}

void Adapter::note_rejected_launch(const std::string& cause) {
    if (!process_.result.rejected_launch) {
        process_.result.rejected_launch = Fault{where(), cause + "; the kernel did not run", {}};
    }
}

void Adapter::launch(Address kernel, Words arguments) {
    const cuda::Routine& routine = *process_.machine.routine_at(kernel);
    if (configurations_.empty()) {
        process_.machine.fail("the kernel " + quote(routine.name) +
                              " is called without <<<grid, block>>>");
    }
    process_.machine.return_loans();
    runtime::Launch request = configurations_.back();
    request.kernel = kernel;
    request.argument = [&](std::size_t index, Bytes bytes) {
        if (routine.parameters[index].is_struct) {
            return read({arguments[index], bytes});
        }
        passed_to_kernels_.insert(runtime_.buffers().owner_of(arguments[index]));
        const std::byte* value = std::as_bytes(arguments.subspan(index)).data();
        return std::vector(value, value + bytes);
    };
    const std::optional<runtime::Status> status = runtime_.launch(*this, request);
    if (!status) {
        process_.machine.postpone();
        return;
    }
    has_launched_ = has_launched_ || status == runtime::cudaSuccess;
    configurations_.pop_back();
}

bool Adapter::is_too_early_to_read(const runtime::Buffer& buffer) {
    return has_launched_ && !runtime_.tracer().is_on() && !runtime_.may_signal() &&
           (buffer.kind == MemoryKind::Managed || passed_to_kernels_.contains(&buffer));
}

cuda::MemoryWindow Adapter::lend(Address address, bool write) {
    const runtime::Buffer* buffer = runtime_.buffers().owner_of(address);
    if (buffer == nullptr || buffer->is_freed || buffer->kind == MemoryKind::Device ||
        runtime_.tracer().is_watching() || (!write && is_too_early_to_read(*buffer))) {
        return {};
    }
    return {buffer->allocation.address, buffer->allocation.bytes, buffer->host.data()};
}

std::byte* Adapter::reach(Address address, Bytes bytes, bool write) {
    runtime::Buffer* buffer = runtime_.buffers().owner_of(address);
    if (buffer == nullptr) {
        return nullptr;
    }
    const Allocation& allocation = buffer->allocation;
    if (buffer->is_freed || buffer->kind == MemoryKind::Device ||
        !allocation.holds(address, bytes)) {
        const std::string access = fmt::format(
            "{} of {} at offset {} of {}", write ? "write" : "read", counted(bytes, "byte"),
            static_cast<std::int64_t>(address - allocation.address), quote(allocation.name));
        if (buffer->is_freed) {
            process_.machine.fail(access + ", which has been freed");
        }
        if (buffer->kind == MemoryKind::Device) {
            process_.machine.fail(access +
                                  ", which is in the device's memory; copy it with cudaMemcpy, or "
                                  "use cudaMallocManaged");
        }
        process_.machine.fail("out-of-bounds " + access + ", which has " +
                              counted(allocation.bytes, "byte"));
    }
    if (runtime::HostTracer& tracer = runtime_.tracer(); tracer.is_watching()) {
        const cuda::Position at = process_.machine.where();
        tracer.note_access({address, bytes, write, process_.machine.is_interrupted(),
                            std::uint64_t{at.file} << 32 | at.line},
                           [this] { return where(); });
    } else if (!write && is_too_early_to_read(*buffer)) {
        warn("the host reads " + quote(allocation.name) +
             " while a kernel may still be running; cudaDeviceSynchronize() waits for it");
    }
    return runtime_.buffers().touch(*buffer, address, bytes, write).data();
}

}  // namespace warpscope
