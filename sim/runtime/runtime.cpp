#include "runtime/runtime.h"

#include <fmt/core.h>

#include "cuda/driver_calls.h"

namespace warpscope::runtime {
namespace {

constexpr std::string_view kGetLastError = "cudaGetLastError";
constexpr std::string_view kPeekAtLastError = "cudaPeekAtLastError";

const CallTable& calls() {
    static const CallTable kTable = [] {
        CallTable table;
        for (const auto add : {add_device_calls, add_stream_calls, add_memory_calls, add_copy_calls,
                               add_texture_calls, add_kernel_calls, add_pool_calls, add_graph_calls,
                               add_node_calls, add_tensor_map_calls}) {
            add(table);
        }
        return table;
    }();
    return kTable;
}

}  // namespace

void Context::unsupported(std::string_view what) const {
    throw InputError(host->where(),
                     fmt::format("it uses {}, which Warpscope does not support. The manual's page "
                                 "on the runtime lists what it does",
                                 what));
}

std::vector<std::string_view> Runtime::call_names() {
    std::vector<std::string_view> names = {kGetLastError, kPeekAtLastError};
    for (const auto& entry : calls()) {
        names.push_back(entry.first);
    }
    return names;
}

void Runtime::add_module(const Module& module) {
    context_.modules.push_back(module);
    context_.buffers.add_variables(module);
}

/// As on a GPU, a kernel's fault is the result of every later call.
Status Runtime::fault() const {
    constexpr std::array kByKind = {cudaErrorLaunchFailure, cudaErrorIllegalAddress,
                                    cudaErrorMisalignedAddress, cudaErrorAssert};
    const Gpu& gpu = context_.queue.gpu();
    return gpu.status() == RunStatus::Faulted ? kByKind[static_cast<std::size_t>(gpu.fault().kind)]
                                              : cudaSuccess;
}

std::optional<Status> Runtime::attempt(Host& host, const std::function<void()>& action,
                                       bool is_launch, bool per_thread) {
    if (function_) {
        host.warn("a host function must not call CUDA; the call returns an error");
        return cudaErrorNotPermitted;
    }
    context_.host = &host;
    context_.queue.set_caller(host, per_thread);
    const std::optional<Status> earlier = std::exchange(held_back_, std::nullopt);
    Status status = fault() != cudaSuccess ? fault() : earlier.value_or(cudaSuccess);
    try {
        if (status == cudaSuccess && !earlier) {
            context_.buffers.send_signals();
            action();
        }
    } catch (const Postponed&) {
        return std::nullopt;
    } catch (const Refusal& refusal) {
        status = refusal.status;
        if (!refusal.cause.empty()) {
            host.warn(refusal.cause +
                      (is_launch ? "; the kernel does not run" : "; the call returns an error"));
        }
        if (is_launch) {
            host.note_rejected_launch(refusal.cause);
        }
    }
    if (is_waiting()) {
        held_back_ = status;
        return std::nullopt;
    }
    if (status != cudaSuccess && status != cudaErrorNotReady) {
        host.last_error = status;
    }
    return status;
}

std::optional<Status> Runtime::call(Host& host, std::string_view name,
                                    std::span<const Word> arguments) {
    if (name == kGetLastError || name == kPeekAtLastError) {
        const Status last = fault() != cudaSuccess ? fault() : host.last_error;
        host.last_error = name == kGetLastError ? cudaSuccess : last;
        return last;
    }
    // Under nvcc's --default-stream per-thread, the calls that have a stream have other names.
    const bool per_thread = name.ends_with("_ptsz") || name.ends_with("_ptds");
    name.remove_suffix(per_thread ? std::string_view("_ptsz").size() : 0);
    const auto found = calls().find(name);
    tracer().begin_call(name);
    const Status last_error = host.last_error;
    const std::optional<Status> status = attempt(
        host,
        [&] {
            if (found == calls().end()) {
                context_.unsupported(name);
            }
            found->second(context_, arguments);
        },
        name.starts_with("cudaLaunchKernel") || name == "cudaLaunchCooperativeKernel", per_thread);
    if (cuda::is_drivers_name(name)) {
        host.last_error = last_error;  // The runtime does not hear of the driver's errors.
    }
    return status;
}

std::optional<Status> Runtime::launch(Host& host, const Launch& request) {
    tracer().begin_call("a launch");
    return attempt(
        host, [&] { launch_kernel(context_, request); }, true);
}

std::optional<HostFunction> Runtime::begin_host_function(Host& host) {
    std::map<std::size_t, HostFunction>& functions = context_.queue.functions();
    const Gpu& gpu = context_.queue.gpu();
    std::optional<std::size_t> command = gpu.awaited_call();
    if (fault() != cudaSuccess) {
        std::erase_if(functions, [](const auto& entry) { return !entry.second.is_callback; });
        command = functions.empty() ? command : functions.begin()->first;
    }
    if (!command) {
        return std::nullopt;
    }
    HostFunction function = functions.extract(*command).mapped();
    function.status = fault();
    tracer().begin_function(*command);
    function_ = {*command, host.clock(), host.nanoseconds()};
    const std::uint64_t now = context_.config.chip.nanoseconds_in(gpu.wall_clock());
    host.nanoseconds_in_calls += now - std::min(now, host.clock());
    return function;
}

void Runtime::end_host_function(Host& host) {
    const RunningFunction function = std::exchange(function_, std::nullopt).value();
    tracer().end_function();
    const std::uint64_t took = host.nanoseconds() - function.start;
    host.nanoseconds_in_calls = function.callers_clock - host.nanoseconds();
    if (fault() == cudaSuccess) {
        context_.log.add(HostReturnCommand{function.command, took < kHostStepNanoseconds ? 0 : took,
                                           context_.buffers.take_changes()});
    }
}

void Runtime::poll(Host& host) {
    if (needs_polling() && !is_waiting() && fault() == cudaSuccess) {
        context_.queue.set_caller(host, false);
        context_.buffers.send_signals();
        context_.queue.poll();
    }
}

bool Runtime::await_host_functions(Host& host) {
    if (!has_host_functions() || fault() != cudaSuccess) {
        return false;
    }
    context_.queue.set_caller(host, false);
    context_.queue.wait_for(context_.queue.functions().rbegin()->first);
    return true;
}

std::uint64_t Runtime::read_clock(Host& host) {
    if (!function_) {
        context_.queue.set_caller(host, false);
        context_.buffers.managed_pages().take_faults();
    }
    return host.clock();
}

void Runtime::resume(Host& host, const Gpu& gpu) {
    context_.host = &host;
    context_.queue.set_caller(host, false);
    const bool has_run = is_waiting() && gpu.status() != RunStatus::Faulted;
    context_.queue.attach(gpu);
    if (gpu.options().check && !tracer().is_on()) {
        tracer().start();
    }
    if (has_run) {
        context_.buffers.note_wait();
    }
    context_.queue.resume();
}

std::string_view Runtime::take_printed(const Gpu& gpu) {
    return gpu.printed().substr(std::exchange(printed_, gpu.printed().size()));
}

}  // namespace warpscope::runtime
