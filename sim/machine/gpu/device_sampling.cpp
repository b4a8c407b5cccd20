// Sampled mode: every block runs, and some run untimed while others stand for their time.
#include <algorithm>
#include <cmath>

#include "gpu/device.h"

namespace warpscope {

void Device::begin_sampled(std::uint32_t index) {
    const LaunchResult& launch = *launches[index];
    // Launches of other streams might have overlapped.
    if (launch.stream != 0 || !repeats_.expects(launch)) {
        return begin_waves(command_of(index), index);
    }
    estimate_ = {.phase = Estimate::Phase::Trying, .index = index, .before = memory};
    untimed_.begin_launch(command_of(index), index);
}

void Device::begin_waves(const LaunchCommand& command, std::uint32_t index) {
    const LaunchResult& launch = *launches[index];
    const GpuConfig& config = log->config();
    WaveSample sample;
    // A block that polls may be waiting for one that would be skipped, as may one of a cluster.
    if (std::ranges::none_of(launch.kernel().code, &Instruction::polls) &&
        command.image->cluster_blocks == 1) {
        sample = {launch.grid.volume(),
                  std::uint64_t{launch.occupancy.blocks_per_sm} * config.sm.count,
                  config.l2.size_bytes};
    }
    estimate_ = {sample.may_skip() ? Estimate::Phase::Timing : Estimate::Phase::None, index};
    begin_timed(command, index, std::move(sample));
}

/// Skipped blocks cost what the steady stretch did for each warp instruction.
void Device::go_on_estimating(FinishedLaunch part) {
    if (estimate_.phase == Estimate::Phase::Trying) {
        return end_trial(std::move(part.counters));
    }
    if (estimate_.phase == Estimate::Phase::Evaluating) {
        estimate_.phase = Estimate::Phase::StandingIn;
        return begin_timed(*ideal_, part.index);
    }
    if (estimate_.phase == Estimate::Phase::StandingIn) {
        estimate_ = {};
        return finish_launch(part.index, part.end, std::move(part.counters));
    }
    estimate_.counters += part.counters;
    if (estimate_.phase == Estimate::Phase::Timing) {
        estimate_.phase = Estimate::Phase::Filling;
        const Cycle began = launches[part.index]->start_cycle + launches[part.index]->latency;
        estimate_.steady = part.steady.cycles != 0 ? std::move(part.steady)
                                                   : Stretch{now() - began, part.counters};
        return untimed_.begin_launch(command_of(part.index), part.index, std::move(part.skipped));
    }
    const Stretch& steady = estimate_.steady;
    const double scale =
        static_cast<double>(part.counters.total().warp_instructions) /
        static_cast<double>(std::max<Count>(steady.counters.total().warp_instructions, 1));
    estimate_.counters.add_timing(steady.counters, scale);
    hold(now() + static_cast<Cycle>(std::round(static_cast<double>(steady.cycles) * scale)),
         part.counters.finished_blocks);
}

void Device::end_trial(Counters done) {
    const LaunchResult& launch = *launches[estimate_.index];
    DeviceMemory before = std::exchange(estimate_.before, {});
    const Stretch* model = repeats_.model_for(launch, done);
    if (model == nullptr) {
        memory = std::move(before);
        return begin_waves(command_of(estimate_.index), estimate_.index);
    }
    estimate_.counters = std::move(done);
    estimate_.counters.add_timing(model->counters, 1);
    hold(now() + launch.latency + model->cycles, launch.grid.volume());
}

void Device::hold(Cycle end, Count untimed_blocks) {
    estimate_.phase = Estimate::Phase::Holding;
    estimate_.end = end;
    LaunchResult launch = *launches[estimate_.index];
    launch.untimed_blocks = untimed_blocks;
    launches[estimate_.index] = std::make_shared<LaunchResult>(std::move(launch));
}

}  // namespace warpscope
