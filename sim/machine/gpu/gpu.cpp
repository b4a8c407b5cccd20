#include "gpu/gpu.h"

#include <algorithm>

#include "gpu/device.h"

namespace warpscope {
namespace {

/// In the machines' measure of work: SM-cycles, or warp instructions.
constexpr Count kSliceWork = 50'000;

const Sm* sm_of(const Device& device, unsigned index) {
    return device.timed() == nullptr ? nullptr : device.timed()->sm(index);
}

}  // namespace

Gpu::Gpu(std::shared_ptr<const CommandLog> log, RunOptions options) {
    options.scheduler = checked_scheduler(options.scheduler);
    device_ = std::make_unique<Device>(std::move(log), options);
}

Gpu::Gpu(const LaunchSnapshot& start, const GpuConfig& config, const RunOptions& options) {
    const auto log = std::make_shared<CommandLog>(config);
    log->add_again(start.command);
    device_ = std::make_unique<Device>(log, options, &start);
}

Gpu Gpu::restarted(RunOptions options) const {
    return {device_->log, std::move(options)};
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

bool Gpu::step() {
    const Cycle before = now();
    if (device_->timed() != nullptr) {
        run_until(before + 1);
    }
    return now() > before;
}

const TimedMachine* Gpu::machine() const {
    return device_->timed();
}
const DeviceMemory& Gpu::memory() const {
    return device_->memory;
}
void Gpu::watch(unsigned sm, const AccessName& access) {
    std::get<TimedMachine>(device_->machine).watch(sm, access);
}

std::string Gpu::save() {
    Archive keep;
    device_->archive(keep);
    return keep.take_bytes();
}

void Gpu::restore(std::string_view state) {
    Archive keep(state);
    device_->archive(keep);
}

RunStatus Gpu::status() const {
    if (device_->fault) {
        return RunStatus::Faulted;
    }
    return device_->is_finished() ? RunStatus::Finished : RunStatus::Running;
}

bool Gpu::waits_for_host() const {
    return !device_->fault && device_->waits_for_host();
}

std::optional<std::size_t> Gpu::awaited_call() const {
    return device_->fault ? std::nullopt : device_->awaited_call();
}

Cycle Gpu::wall_clock() const {
    return device_->wall_clock();
}

bool Gpu::holds_managed_page(Bytes physical) const {
    return machine() != nullptr && machine()->remote().bytes_to_move(physical, 1, false) != 0;
}

const std::vector<Delivery>& Gpu::deliveries() const {
    return device_->deliveries;
}

std::optional<Address> Gpu::contested_word() const {
    return device_->contested;
}

bool Gpu::is_done(std::size_t command) const {
    return device_->streams.is_done(command);
}

Cycle Gpu::now() const {
    return device_->now();
}
const Fault& Gpu::fault() const {
    return device_->fault.value();
}
const CommandLog& Gpu::log() const {
    return *device_->log;
}
const GpuConfig& Gpu::config() const {
    return device_->log->config();
}
const RunOptions& Gpu::options() const {
    return device_->options;
}

Progress Gpu::progress() const {
    return {device_->launches.finished_blocks() + device_->finished_blocks(),
            device_->log->blocks()};
}

bool Gpu::is_estimate() const {
    return device_->launches.has_estimate();
}

std::size_t Gpu::launch_count() const {
    return device_->launches.size();
}

LaunchResult Gpu::launch(std::size_t index) const {
    return device_->launch(index);
}

LaunchOutline Gpu::launch_as_begun(std::size_t index) const {
    return device_->launches.outline(index);
}

const LaunchSnapshots& Gpu::snapshots() const {
    return device_->snapshots;
}

const PackedList<TransferResult>& Gpu::transfers() const {
    return device_->transfers;
}

std::string_view Gpu::printed() const {
    return device_->memory.printed();
}

std::span<const DramTraceEntry> Gpu::dram_trace(unsigned channel) const {
    if (device_->timed() == nullptr) {
        return {};
    }
    return device_->timed()->partition(channel).dram().trace();
}

std::vector<LaunchResult> Gpu::launches() const {
    std::vector<LaunchResult> launches(launch_count());
    for (std::size_t index = 0; index < launches.size(); ++index) {
        launches[index] = launch(index);
    }
    return launches;
}

std::vector<std::uint32_t> Gpu::launches_by_number() const {
    std::vector<std::uint32_t> numbers(launch_count());
    std::vector<std::uint32_t> indices(launch_count());
    for (std::uint32_t index = 0; index < indices.size(); ++index) {
        numbers[index] = launch_as_begun(index).number;
        indices[index] = index;
    }
    std::ranges::sort(indices, {}, [&](std::uint32_t index) { return numbers[index]; });
    return indices;
}

std::vector<WarpReport> Gpu::warps(unsigned sm) const {
    std::vector<WarpReport> reports;
    if (const Sm* watched = sm_of(*device_, sm)) {
        for (const unsigned slot : SetBits(watched->resident())) {
            reports.push_back(watched->inspect().report(slot, now()));
        }
    }
    return reports;
}

std::vector<WarpState> Gpu::last_states(unsigned sm) const {
    std::vector<WarpState> states(config().sm.warp_slots());
    if (const Sm* watched = sm_of(*device_, sm)) {
        for (unsigned slot = 0; slot < states.size(); ++slot) {
            states[slot] = watched->inspect().last_state(slot, now());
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

/// The race check looks back at earlier commands.
void drop_what_is_done(CommandLog& log, const Gpu& gpu) {
    const auto is_done = [&](std::size_t command) { return gpu.is_done(command); };
    gpu.options().check ? log.drop_copied_bytes(is_done) : log.drop_commands(is_done);
}

}  // namespace warpscope
