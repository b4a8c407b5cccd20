#include "gpu/gpu.h"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "base/suggest.h"
#include "exec/diagnosis.h"
#include "gpu/functional_machine.h"
#include "gpu/timed_machine.h"

namespace warpscope {
namespace {

/// In the machines' measure of work: SM-cycles, or warp instructions.
constexpr Count kSliceWork = 50'000;

using Machine = std::variant<TimedMachine, FunctionalMachine>;

Machine make_machine(const GpuConfig& config, const RunOptions& options) {
    if (options.functional) {
        return FunctionalMachine(config, options);
    }
    return TimedMachine(config, options);
}

}  // namespace

struct Gpu::Device {
    std::shared_ptr<const CommandLog> log;
    RunOptions options;
    Machine machine;
    DeviceMemory memory = {};
    std::size_t next_command = 0;
    std::vector<std::shared_ptr<const LaunchResult>> finished = {};
    std::optional<LaunchResult> current = {};
    std::optional<Fault> fault = {};

    const Sm* sm(unsigned index) const {
        const auto* timed = std::get_if<TimedMachine>(&machine);
        return timed == nullptr ? nullptr : timed->sm(index);
    }

    Cycle now() const {
        const auto* timed = std::get_if<TimedMachine>(&machine);
        return timed == nullptr ? 0 : timed->now();
    }

    /// Carries out commands until a launch has begun, or none is left.
    void take_commands() {
        while (!current && next_command < log->commands().size()) {
            const Command& command = log->commands()[next_command++];
            if (const auto* allocation = std::get_if<Allocation>(&command)) {
                memory.add(*allocation);
            } else if (const auto* copy = std::get_if<CopyCommand>(&command)) {
                memory.write(copy->destination, copy->data);
            } else {
                begin(std::get<LaunchCommand>(command));
            }
        }
    }

    void begin(const LaunchCommand& launch) {
        const LaunchRequest& request = launch.image->request;
        current = {launch.image->program,
                   request.kernel,
                   request.grid,
                   request.block,
                   now(),
                   0,
                   launch.occupancy,
                   {}};
        std::visit([&](auto& active) { active.begin_launch(launch); }, machine);
    }

    LaunchResult so_far(LaunchResult launch) const {
        launch.cycles = now() - launch.start_cycle;
        launch.counters = std::visit([](const auto& active) { return active.counters(); }, machine);
        return launch;
    }

    /// Runs until `cycle`, or until about `work` has been done.
    void advance(Cycle cycle, Count work) {
        std::visit([&](auto& active) { advance(active, cycle, work); }, machine);
    }

    template <class Active>
    void advance(Active& active, Cycle cycle, Count work) {
        const Cycle most = options.max_cycles.value_or(kNever);
        for (Count done = 0; current && !fault && now() < cycle && done < work;) {
            done += active.advance(std::min(options.functional ? kNever : cycle, most), memory);
            if (active.fault()) {
                fault = active.fault();
                return;
            }
            if (active.launch_finished()) {
                finished.push_back(std::make_shared<LaunchResult>(so_far(*current)));
                current.reset();
                take_commands();
            }
            if (current && active.now() >= most) {
                fault = limit_reached(current->kernel(), active.cores(), most);
            }
        }
    }

    Fault limit_reached(const Kernel& kernel, const std::vector<const Core*>& cores,
                        Cycle most) const {
        const std::string cause =
            fmt::format("still running after {}, the limit of --max-cycles",
                        counted(most, options.functional ? "warp instruction" : "cycle"));
        Fault stopped = {
            {},
            fmt::format("kernel {}, with no block resident: {}", quote(kernel.source_name), cause),
            {}};
        if (std::ranges::any_of(cores, [](const Core* core) { return core->resident() != 0; })) {
            stopped = stopped_run(cores, cause);
        }
        stopped.cycle = now();
        return stopped;
    }
};

Gpu::Gpu(std::shared_ptr<const CommandLog> log, RunOptions options) {
    options.scheduler = find_scheduler(options.scheduler).name;
    const GpuConfig& config = log->config();
    device_ =
        std::make_unique<Device>(Device{std::move(log), options, make_machine(config, options)});
    device_->take_commands();
}

Gpu::Gpu(const Gpu& other) : device_(std::make_unique<Device>(*other.device_)) {}
Gpu::Gpu(Gpu&& other) noexcept = default;
Gpu& Gpu::operator=(const Gpu& other) {
    return *this = Gpu(other);
}
Gpu& Gpu::operator=(Gpu&& other) noexcept = default;
Gpu::~Gpu() = default;

void Gpu::run() {
    device_->advance(kNever, kNever);
}
void Gpu::run_slice(Cycle limit) {
    device_->advance(limit, kSliceWork);
}
void Gpu::run_until(Cycle cycle) {
    device_->advance(cycle, kNever);
}

RunStatus Gpu::status() const {
    if (device_->fault) {
        return RunStatus::Faulted;
    }
    return device_->current ? RunStatus::Running : RunStatus::Finished;
}

Cycle Gpu::now() const {
    return device_->now();
}
const Fault& Gpu::fault() const {
    return device_->fault.value();
}
const GpuConfig& Gpu::config() const {
    return device_->log->config();
}
const RunOptions& Gpu::options() const {
    return device_->options;
}

Progress Gpu::progress() const {
    Progress progress;
    for (const Command& command : device_->log->commands()) {
        if (const auto* launch = std::get_if<LaunchCommand>(&command)) {
            progress.total_blocks += launch->image->request.grid.volume();
        }
    }
    for (const auto& launch : device_->finished) {
        progress.finished_blocks += launch->counters.finished_blocks;
    }
    if (device_->current) {
        progress.finished_blocks += std::visit(
            [](const auto& active) { return active.finished_blocks(); }, device_->machine);
    }
    return progress;
}

std::size_t Gpu::launch_count() const {
    return device_->finished.size() + (device_->current ? 1 : 0);
}

LaunchResult Gpu::launch(std::size_t index) const {
    if (device_->current && index == device_->finished.size()) {
        return device_->so_far(*device_->current);
    }
    return *device_->finished.at(index);
}

std::vector<LaunchResult> Gpu::launches() const {
    std::vector<LaunchResult> launches(launch_count());
    for (std::size_t index = 0; index < launches.size(); ++index) {
        launches[index] = launch(index);
    }
    return launches;
}

std::vector<WarpReport> Gpu::warps(unsigned sm) const {
    std::vector<WarpReport> reports;
    if (const Sm* watched = device_->sm(sm)) {
        for (const unsigned slot : SetBits(watched->core().resident())) {
            reports.push_back(watched->report(slot, now()));
        }
    }
    return reports;
}

std::vector<WarpState> Gpu::last_states(unsigned sm) const {
    std::vector<WarpState> states(config().sm.max_threads / kWarpSize);
    if (const Sm* watched = device_->sm(sm)) {
        for (unsigned slot = 0; slot < states.size(); ++slot) {
            states[slot] = watched->last_state(slot, now());
        }
    }
    return states;
}

std::vector<std::byte> Gpu::read(const Allocation& buffer) const {
    return device_->memory.read(buffer.address, buffer.bytes);
}

Bytes Gpu::footprint(const Gpu* other) const {
    return device_->memory.footprint(other == nullptr ? nullptr : &other->device_->memory) +
           std::visit([](const auto& active) { return active.footprint(); }, device_->machine);
}

}  // namespace warpscope
