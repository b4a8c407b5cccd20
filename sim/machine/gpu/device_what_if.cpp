// Launches that have a cost taken away, and the snapshots from which they are run again.
#include <algorithm>

#include "gpu/device.h"
#include "gpu/ideal_launch.h"

namespace warpscope {

void Device::take_snapshot(const LaunchCommand& launch, std::uint32_t index, Cycle latency) {
    if (snapshots.note_beginning(launch.image->kernel)) {
        snapshots.add({launch, index, memory, timed()->l2_contents(), latency});
    }
}

void Device::go_back_to(const LaunchSnapshot& start) {
    memory = start.memory;
    std::get<TimedMachine>(machine).warm(start.l2,
                                         start.has_run ? start.command.decoded.get() : nullptr);
    is_rerun_ = true;
    rerun_latency_ = std::min<Cycle>(start.latency, log->config().chip.launch_latency_cycles);
}

bool Device::is_merged(const LaunchCommand& launch) const {
    return options.what_if.change == WhatIf::Change::OneLaunch && is_ideal(launch) &&
           ideal_ != nullptr;
}

void Device::begin_ideal(std::uint32_t index) {
    const WhatIf& what_if = options.what_if;
    const GpuConfig& config = log->config();
    const bool is_alone = running_.size() == 1;
    if (has_other_threads(what_if) && !is_alone) {
        return begin_timed(command_of(index), index);
    }
    LaunchCommand ideal = ideal_launch(command_of(index), what_if, config);
    // Warps keep a plain pointer to their code, which is the same in every launch.
    ideal.decoded = ideal_ != nullptr ? ideal_->decoded : ideal.decoded;
    const bool is_first = ideal_ == nullptr && !is_rerun_;
    ideal_ = std::make_shared<LaunchCommand>(std::move(ideal));
    LaunchResult result = as_begun(*ideal_);
    result.grid.x *= ideal_->image->repeats;
    result.latency = what_if.change == WhatIf::Change::NoLaunchLatency && !is_first
                         ? 0
                         : launches.running(index).latency;
    launches.running(index) = std::move(result);

    const std::uint64_t blocks = ideal_->image->request.grid.volume();
    if (has_other_threads(what_if) && !is_rerun_) {
        estimate_ = {.phase = Estimate::Phase::Evaluating, .index = index, .before = memory};
        untimed_.begin_launch(command_of(index), index);
    } else if (what_if.change == WhatIf::Change::NoTail && is_alone && blocks > config.sm.count &&
               blocks % config.sm.count != 0) {
        estimate_ = {Estimate::Phase::Timing, index};
        begin_timed(*ideal_, index, WaveSample::without_first(blocks % config.sm.count));
    } else if (options.sample && is_alone && is_rerun_ && ideal_->image->repeats == 1) {
        begin_waves(*ideal_, index);
    } else {
        begin_timed(*ideal_, index);
    }
}

Cycle Device::ideal_cycles(const TransferCommand& transfer, std::size_t number,
                           Cycle cycles) const {
    const WhatIf& what_if = options.what_if;
    if (!what_if.is_of_copies() || !std::ranges::binary_search(what_if.places, number)) {
        return cycles;
    }
    if (what_if.change == WhatIf::Change::NoCopies) {
        return 0;
    }
    return cycles - (transfer.continues ? 0 : log->config().link.latency_cycles);
}

}  // namespace warpscope
