// Sampled mode: a launch that repeats earlier ones only runs functionally, and takes their time.
#include <algorithm>
#include <cmath>

#include "gpu/device.h"
#include "reports/ratio.h"

namespace warpscope {
namespace {

/// Whether the old pages of what such a launch writes would take more than the spare room.
bool overwrites_much(const Stretch& model, const DeviceMemory& memory) {
    const AccessCounters global = model.counters.total().global;
    const Bytes written = (global.store_sectors + global.atomic_sectors) * kSectorBytes;
    return std::min(written, memory.buffer_bytes()) > memory.spare_bytes();
}

}  // namespace

/// A trial can be undone. Where that would cost too much room, the launch must look like a repeat
/// before it runs, or be unable to differ. One that may wait for a flag does neither.
void Device::begin_sampled(std::uint32_t index) {
    const LaunchResult& launch = launches.running(index);
    const LaunchCommand& command = command_of(index);
    // Pages move only once, so no part of such a launch stands for another. Any buffer may be met,
    // through a pointer in memory.
    if (remote()->bytes_to_move(0, address_space_bytes(log->config()), true) != 0) {
        return begin_timed(command, index);
    }
    if (!repeats_.expects(launch) || reads_clock(*command.image)) {
        return begin_estimate(index);
    }
    const bool is_costly = overwrites_much(repeats_.model_for(launch), memory);
    if (is_costly && may_probe(command)) {
        return begin_estimate(index);
    }
    if (is_costly && !repeats_.goes_by_data(launch)) {
        return begin_repeat(index);
    }
    estimate_ = {
        .phase = Estimate::Phase::Expecting, .index = index, .followed_launch = follows_launch_};
    untimed_.begin_launch(command, index);
}

void Device::begin_trial() {
    estimate_.phase = Estimate::Phase::Trying;
    estimate_.before = memory;
    estimate_.most_work = untimed_.now() + repeats_.most_work(launches.running(estimate_.index));
}

void Device::give_up_trial() {
    if (!untimed_.can_launch()) {
        untimed_.abandon_launch();
    }
    repeats_.distrust(launches.running(estimate_.index));
    memory = std::move(estimate_.before);
    follows_launch_ = estimate_.followed_launch;
    begin_estimate(std::exchange(estimate_, {}).index);
}

void Device::end_trial(Counters done) {
    if (!repeats_.accept(launches.running(estimate_.index), done)) {
        return give_up_trial();
    }
    estimate_.before = {};
    hold_as_repeat(std::move(done), 1);
}

bool Device::begin_repeat_if_probes_agree() {
    const LaunchResult& launch = launches.running(estimate_.index);
    if (!repeats_.expects(launch) || !repeats_.knows_probes_of(launch, estimate_.probes.sum())) {
        repeats_.note_probes(launch, estimate_.probes.sum());
        return false;
    }
    begin_repeat(estimate_.index);
    return true;
}

void Device::begin_repeat(std::uint32_t index) {
    estimate_ = {.phase = Estimate::Phase::Repeating, .index = index};
    estimate_.most_work = most_work_on(log->config().sm.count);
    untimed_.begin_launch(command_of(index), index);
}

/// If its work differs after all, it is too late to time it, since its input is gone.
void Device::end_repeat(Counters done) {
    const LaunchResult& launch = launches.running(estimate_.index);
    const double scale = repeats_.accept(launch, done)
                             ? 1
                             : ratio(effort_of(done.total()),
                                     effort_of(repeats_.model_for(launch).counters.total()));
    hold_as_repeat(std::move(done), scale);
}

void Device::hold_as_repeat(Counters done, double scale) {
    const LaunchResult& launch = launches.running(estimate_.index);
    const Stretch& model = repeats_.model_for(launch);
    estimate_.counters = std::move(done);
    estimate_.counters.add_timing(model.counters, scale);
    estimate_.counters.gpc_blocks = model.counters.gpc_blocks;
    hold(now() + launch.latency + static_cast<Cycle>(std::round(real(model.cycles) * scale)),
         launch.grid.volume());
}

}  // namespace warpscope
