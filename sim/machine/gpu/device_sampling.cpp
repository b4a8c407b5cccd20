// Sampled mode: some of a launch is timed on a copy of the memory, and then all of it runs
// functionally. What was timed stands for the time of the rest.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpu/device.h"
#include "reports/ratio.h"

namespace warpscope {
namespace {

/// With fewer, the end of a launch is too much of it to be told from its beginning.
constexpr std::uint64_t kLeastWavesToCut = 4;

Count work_in(const Counters& counters) {
    return counters.total().warp_instructions;
}

/// Adds what so many warp instructions would count at the rate of `steady`. Returns their cycles.
Cycle extrapolate(const Stretch& steady, double instructions, Counters& counters) {
    const double scale =
        std::max(instructions, 0.0) / real(std::max<Count>(work_in(steady.counters), 1));
    counters.add_timing(steady.counters, scale);
    return static_cast<Cycle>(std::round(real(steady.cycles) * scale));
}

/// A block that polls may be waiting for one that would be skipped, as may one of a cluster.
bool may_skip_blocks(const LaunchImage& image) {
    return std::ranges::none_of(image.kernel.code, &Instruction::polls) &&
           image.cluster_blocks == 1;
}

}  // namespace

void TimedMachine::take_over_from(const TimedMachine& other, DeviceMemory& memory) {
    warm(other.l2_contents(), nullptr);
    remote() = other.remote();
    usage_ = other.usage();
    loaded_code_ = other.loaded_code_;
    while (sms_.size() < other.sms_.size()) {
        add_sm();
    }
    while (now() < other.now()) {
        open_epoch(other.now(), memory);
        advance(kNever, memory);
    }
}

std::uint64_t Device::wave_of(const LaunchCommand& launch) const {
    return std::uint64_t{launch.occupancy.blocks_per_sm} * log->config().sm.count;
}

WaveSample Device::waves_to_time(const LaunchCommand& launch, bool alike) const {
    return may_skip_blocks(*launch.image)
               ? WaveSample(launch.image->request.grid.volume(), wave_of(launch),
                            log->config().l2.size_bytes, alike)
               : WaveSample();
}

void Device::begin_sampled(std::uint32_t index) {
    const LaunchResult& launch = launches.running(index);
    // Launches of other streams might have overlapped.
    if (launch.stream != 0 || !repeats_.expects(launch)) {
        return begin_estimate(index);
    }
    estimate_ = {.phase = Estimate::Phase::Trying, .index = index, .before = memory};
    untimed_.begin_launch(command_of(index), index);
}

void Device::begin_estimate(std::uint32_t index) {
    const LaunchCommand& launch = command_of(index);
    const std::uint64_t blocks = launch.image->request.grid.volume();
    if (is_rerun_) {
        return begin_waves(launch, index);
    }
    if (!may_skip_blocks(*launch.image) || blocks < kLeastWavesToCut * wave_of(launch)) {
        return begin_timed(launch, index);
    }
    estimate_ = {.phase = Estimate::Phase::Probing,
                 .index = index,
                 .before = memory,
                 .probes = BlockProbes(blocks),
                 .followed_launch = follows_launch_};
    probe_or_time();
}

/// A rerun's launch may differ from the real one, so the blocks that are timed count as they are.
void Device::begin_waves(const LaunchCommand& command, std::uint32_t index) {
    WaveSample sample = waves_to_time(command, false);
    estimate_ = {sample.may_skip() ? Estimate::Phase::Timing : Estimate::Phase::None, index};
    begin_timed(command, index, std::move(sample));
}

void Device::probe_or_time() {
    const std::uint32_t index = estimate_.index;
    const LaunchCommand& launch = command_of(index);
    if (const std::optional<BlockRange> block = estimate_.probes.next()) {
        return untimed_.begin_launch(launch, index, {*block});
    }
    WaveSample sample = waves_to_time(launch, estimate_.probes.are_alike());
    // Cutting blocks short takes a new machine, which would lack the trace so far.
    if (estimate_.probes.are_long() && estimate_.probes.are_alike() && !options.trace_dram) {
        estimate_.rate = {estimate_.probes, launch.image->request.grid.volume(), wave_of(launch),
                          log->config().l2.size_bytes};
    } else if (!sample.may_skip()) {
        follows_launch_ = std::exchange(estimate_, {}).followed_launch;
        return begin_timed(launch, index);
    }
    estimate_.phase = Estimate::Phase::Sampling;
    estimate_.before = memory;
    begin_timed(launch, index, std::move(sample));
}

/// The blocks of the last, partial wave, as if every SM had as many as the fullest.
std::uint64_t Device::tail_of(const LaunchCommand& launch) const {
    const std::uint64_t left = launch.image->request.grid.volume() % wave_of(launch);
    const std::uint64_t sms = log->config().sm.count;
    return left <= sms ? left : divide_up(left, sms) * sms;
}

/// The partial wave has a rate of its own, so it is timed next in the same way.
void Device::cut_if_steady() {
    if (!estimate_.rate.is_due(now())) {
        return;
    }
    const std::uint32_t index = estimate_.index;
    Counters so_far = timed()->counters(index);
    std::optional<Stretch> steady = estimate_.rate.look(now(), so_far, estimate_.probes);
    if (!steady) {
        return;
    }
    TimedMachine empty(log->config(), options);
    empty.take_over_from(*timed(), memory);
    TimedMachine& active = machine.emplace<TimedMachine>(empty);

    const LaunchCommand& launch = command_of(index);
    const std::uint64_t tail = tail_of(launch);
    estimate_.parts.push_back({std::move(so_far), std::move(*steady)});
    if (estimate_.parts.size() > 1 || tail == 0) {
        return begin_counting();
    }
    estimate_.rate = {estimate_.probes, tail, wave_of(launch), log->config().l2.size_bytes};
    estimate_.before = memory;
    active.begin_launch(launch, index, 0,
                        WaveSample::without_first(launch.image->request.grid.volume() - tail));
}

void Device::begin_counting() {
    estimate_.phase = Estimate::Phase::Counting;
    estimate_.before = {};
    estimate_.rate = {};
    untimed_.begin_launch(command_of(estimate_.index), estimate_.index);
}

void Device::go_on_estimating(FinishedLaunch part) {
    const LaunchResult& launch = launches.running(part.index);
    const auto steady = [&] {
        return part.steady.cycles != 0
                   ? std::move(part.steady)
                   : Stretch{now() - launch.start_cycle - launch.latency, part.counters};
    };
    switch (estimate_.phase) {
        case Estimate::Phase::Trying: return end_trial(std::move(part.counters));
        case Estimate::Phase::Probing: estimate_.probes.add(part.counters); return probe_or_time();
        case Estimate::Phase::Sampling:
            // A partial wave that has run to its end stands for nothing more.
            estimate_.parts.push_back(
                {part.counters, estimate_.parts.empty() ? steady() : Stretch()});
            return begin_counting();
        case Estimate::Phase::Counting: return end_counting(std::move(part.counters));
        case Estimate::Phase::Evaluating:
            estimate_.phase = Estimate::Phase::StandingIn;
            return begin_timed(*ideal_, part.index);
        case Estimate::Phase::StandingIn:
            estimate_ = {};
            return finish_launch(part.index, part.end, std::move(part.counters));
        case Estimate::Phase::Timing:
            estimate_.phase = Estimate::Phase::Filling;
            estimate_.counters = part.counters;
            estimate_.parts.push_back({{}, steady()});
            return untimed_.begin_launch(command_of(part.index), part.index,
                                         std::move(part.skipped));
        default:
            estimate_.counters += part.counters;
            return hold(now() + extrapolate(estimate_.parts[0].steady, real(work_in(part.counters)),
                                            estimate_.counters),
                        part.counters.finished_blocks);
    }
}

/// What was not timed costs what its part's steady stretch did for each warp instruction.
void Device::end_counting(Counters all) {
    const LaunchCommand& launch = command_of(estimate_.index);
    const std::uint64_t blocks = launch.image->request.grid.volume();
    const std::uint64_t in_tail = estimate_.parts.size() > 1 ? blocks % wave_of(launch) : 0;
    const std::array shares = {ratio(blocks - in_tail, blocks), ratio(tail_of(launch), blocks)};
    const double work = real(work_in(all));
    Cycle end = now();
    Count begun = 0;
    for (std::size_t i = 0; i < estimate_.parts.size(); ++i) {
        const auto& [counted, steady] = estimate_.parts[i];
        all.add_timing(counted, 1);
        end += extrapolate(steady, work * shares[i] - real(work_in(counted)), all);
        begun += counted.warps / launch.image->warps_per_block;
    }
    // A stretch may see no block start, so those that did are scaled up to the grid.
    const Count placed = std::accumulate(all.gpc_blocks.begin(), all.gpc_blocks.end(), Count{0});
    for (Count& own : all.gpc_blocks) {
        own = static_cast<Count>(std::round(real(own) * ratio(blocks, placed)));
    }
    estimate_.counters = std::move(all);
    const bool is_whole = estimate_.parts[0].counted.finished_blocks == blocks;
    hold(end, is_whole ? 0 : blocks - std::min(begun, blocks - 1));
}

void Device::end_trial(Counters done) {
    const LaunchResult& launch = launches.running(estimate_.index);
    DeviceMemory before = std::exchange(estimate_.before, {});
    const Stretch* model = repeats_.model_for(launch, done);
    if (model == nullptr) {
        memory = std::move(before);
        return begin_estimate(std::exchange(estimate_, {}).index);
    }
    estimate_.counters = std::move(done);
    estimate_.counters.add_timing(model->counters, 1);
    hold(now() + launch.latency + model->cycles, launch.grid.volume());
}

void Device::hold(Cycle end, Count untimed_blocks) {
    estimate_.phase = Estimate::Phase::Holding;
    estimate_.end = end;
    launches.running(estimate_.index).untimed_blocks = untimed_blocks;
    if (untimed_blocks != 0) {
        launches.note_estimate();
    }
}

/// The run ends here, so what the copy's blocks printed and found is all that there will be.
void Device::keep_findings_of_copy() {
    const DeviceMemory& copy = estimate_.before;
    memory.print(copy.printed().substr(memory.printed().size()));
    memory.warn(copy.warnings());
    if (options.check) {
        memory.races() = copy.races();
    }
}

}  // namespace warpscope
