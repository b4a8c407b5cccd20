// Sampled mode: some of a launch is timed on a copy of the memory, and then all of it runs
// functionally. What was timed stands for the time of the rest.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpu/device.h"
#include "reports/ratio.h"

namespace warpscope {
namespace {

/// The share by which the rates of the first and the last wave may differ and stand for the rest.
constexpr double kMostDrift = 0.05;
/// If they differ by more, so many of the waves between them are timed, or more to balance them.
constexpr std::uint64_t kWavesBetween = 16;
constexpr std::uint64_t kMostWavesBetween = 64;
/// A stretch that begins and ends within blocks has their accesses for each instruction only to
/// within this share.
constexpr double kMostNoise = 0.03;

constexpr std::uint64_t kLeastProbes = 3;
constexpr std::uint64_t kMostProbes = 128;
constexpr std::uint64_t kProbesAtEdges = 24;
/// The first so many tell whether a launch repeats an earlier one.
constexpr std::uint64_t kProbesOfRepeat = 8;

Count work_in(const Counters& counters) {
    return counters.total().warp_instructions;
}

double effort_per_instruction(const Counters& counters) {
    return ratio(effort_of(counters.total()), work_in(counters));
}

/// Adds what so many warp instructions would count at the rate of `steady`. Returns their cycles.
Cycle extrapolate(const Stretch& steady, double instructions, Counters& counters) {
    const double scale =
        std::max(instructions, 0.0) / real(std::max<Count>(work_in(steady.counters), 1));
    counters.add_timing(steady.counters, scale);
    return static_cast<Cycle>(std::round(real(steady.cycles) * scale));
}

bool have_one_rate(const Stretch& one, const Stretch& other) {
    const double change =
        ratio(one.cycles, work_in(one.counters)) / ratio(other.cycles, work_in(other.counters)) - 1;
    return std::fabs(change) <= kMostDrift;
}

Bytes filled_bytes(const CacheCounters& l2) {
    return (l2.misses - std::min(l2.misses, l2.merges)) * kSectorBytes;
}

/// One in 128 of a large grid, and more of a small one.
std::uint64_t probes_for(std::uint64_t blocks) {
    return std::clamp(std::max(blocks / 128, std::min<std::uint64_t>(blocks / 16, 32)),
                      kLeastProbes, kMostProbes);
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

WaveSample Device::waves_to_time(const LaunchCommand& launch, const BlockProbes& probes) const {
    return may_skip_blocks(*launch.image)
               ? WaveSample(launch.image->request.grid.volume(), wave_of(launch),
                            log->config().l2.size_bytes, probes)
               : WaveSample();
}

bool Device::may_probe(const LaunchCommand& launch) const {
    return may_skip_blocks(*launch.image) &&
           launch.image->request.grid.volume() >= kLeastWavesToCut * wave_of(launch);
}

void Device::begin_estimate(std::uint32_t index) {
    const LaunchCommand& launch = command_of(index);
    if (is_rerun_) {
        return begin_waves(launch, index);
    }
    if (!may_probe(launch)) {
        return begin_timed(launch, index);
    }
    estimate_ = {
        .phase = Estimate::Phase::Probing,
        .index = index,
        .probes = BlockProbes(*launch.image, probes_for(launch.image->request.grid.volume()),
                              kProbesAtEdges),
        .followed_launch = follows_launch_};
    probe_or_time();
}

/// A rerun's launch may differ from the real one, so the blocks that are timed count as they are.
void Device::begin_waves(const LaunchCommand& command, std::uint32_t index) {
    WaveSample sample = waves_to_time(command, {});
    estimate_ = {sample.may_skip() ? Estimate::Phase::Timing : Estimate::Phase::None, index};
    begin_timed(command, index, std::move(sample));
}

void Device::probe_or_time() {
    const std::uint32_t index = estimate_.index;
    const LaunchCommand& launch = command_of(index);
    const std::uint64_t blocks = launch.image->request.grid.volume();
    if (estimate_.probes.count() == std::min(probes_for(blocks), kProbesOfRepeat) &&
        begin_repeat_if_probes_agree()) {
        return;
    }
    if (const std::optional<BlockRange> block = estimate_.probes.next()) {
        estimate_.before = memory;
        estimate_.most_work = most_work_on(1);
        return untimed_.begin_probe(launch, index, block->first);
    }
    WaveSample sample = waves_to_time(launch, estimate_.probes);
    // Cutting blocks short takes a new machine, which would lack the trace so far.
    if (estimate_.probes.are_long() && estimate_.probes.are_alike() && !options.trace_dram) {
        estimate_.rate = {estimate_.probes, blocks, wave_of(launch), log->config().l2.size_bytes};
    } else if (!sample.may_skip()) {
        return time_in_full();
    }
    estimate_.phase = Estimate::Phase::Sampling;
    estimate_.before = memory;
    estimate_.parts = {{.blocks = blocks}};
    estimate_.since = now() + launches.running(index).latency;
    begin_timed(launch, index, std::move(sample));
}

void Device::time_in_full() {
    const std::uint32_t index = estimate_.index;
    follows_launch_ = std::exchange(estimate_, {}).followed_launch;
    begin_timed(command_of(index), index);
}

/// The functional machine's clock once it has done more than so many SMs can within the run's
/// limit.
Count Device::most_work_on(std::uint64_t sms) const {
    const SmConfig& sm = log->config().sm;
    // Twice their peak, since a functional run's counts can differ.
    const Count each_cycle = 2 * sms * sm.schedulers * sm.issue_width;
    const Cycle most = options.max_cycles.value_or(kNever);
    const Cycle cycles = most - std::min(most, launches.outline(estimate_.index).start_cycle);
    return cycles < kNever / 2 / each_cycle ? untimed_.now() + cycles * each_cycle : kNever;
}

void Device::run_out_of_work() {
    if (estimate_.phase == Estimate::Phase::Trying) {
        give_up_trial();
    } else if (estimate_.phase == Estimate::Phase::Probing) {
        untimed_.abandon_launch();
        time_in_full();
    } else {
        return stop(limit_reached(untimed_.cores()));
    }
    turn_over();
}

/// A copy lacks the blocks that were skipped, and a trial what the host and other streams do
/// meanwhile, so their faults need not be the run's.
void Device::meet_fault(Fault met) {
    if (estimate_.phase == Estimate::Phase::Trying) {
        give_up_trial();
        turn_over();
    } else if (estimate_.phase == Estimate::Phase::Probing) {
        untimed_.abandon_launch();
        seek_fault();
    } else if (estimate_.phase == Estimate::Phase::Sampling && !options.trace_dram) {
        empty_machine();
        // How far the L2 had got in the epoch of the fault depends on the pauses.
        empty_l2();
        seek_fault();
    } else {
        stop(std::move(met));
    }
}

void Device::seek_fault() {
    estimate_ = {.phase = Estimate::Phase::Seeking,
                 .index = estimate_.index,
                 .before = memory,
                 .most_work = most_work_on(log->config().sm.count)};
    untimed_.begin_launch(command_of(estimate_.index), estimate_.index);
}

/// There was no fault. The launch begins anew, so that the time spent on the copy is not its own.
void Device::end_seeking() {
    memory = std::move(estimate_.before);
    launches.running(estimate_.index).start_cycle = now();
    time_in_full();
}

/// The blocks of the last, partial wave, as if every SM had as many as the fullest.
std::uint64_t Device::tail_of(const LaunchCommand& launch) const {
    const std::uint64_t left = launch.image->request.grid.volume() % wave_of(launch);
    const std::uint64_t sms = log->config().sm.count;
    return left <= sms ? left : divide_up(left, sms) * sms;
}

void Device::cut_if_steady() {
    if (!estimate_.rate.is_due(now())) {
        return;
    }
    Counters so_far = timed()->counters(estimate_.index);
    if (std::optional<Stretch> steady = estimate_.rate.look(now(), so_far, estimate_.probes)) {
        empty_machine();
        end_part(std::move(so_far), std::move(*steady), false);
    }
}

void Device::empty_machine() {
    TimedMachine empty(log->config(), options);
    empty.take_over_from(*timed(), memory);
    machine.emplace<TimedMachine>(empty);
}

void Device::empty_l2() {
    std::get<TimedMachine>(machine).warm(TimedMachine(log->config(), options).l2_contents(),
                                         nullptr);
}

void Device::end_part(Counters counted, Stretch steady, bool reached_end) {
    Estimate::Part& part = estimate_.parts[estimate_.at];
    part.counted = std::move(counted);
    part.steady = std::move(steady);
    plan_parts(reached_end);
    ++estimate_.at < estimate_.parts.size() ? begin_part() : begin_counting();
}

/// Adds the parts that the one just timed calls for. They take their blocks from the first.
void Device::plan_parts(bool reached_end) {
    using Kind = Estimate::Part::Kind;
    std::vector<Estimate::Part>& parts = estimate_.parts;
    const Kind kind = parts[estimate_.at].kind;
    if (kind == Kind::First ? reached_end : kind != Kind::LastWave) {
        return;
    }
    const LaunchCommand& launch = command_of(estimate_.index);
    const std::uint64_t blocks = launch.image->request.grid.volume();
    const std::uint64_t wave = wave_of(launch);
    const std::uint64_t last = blocks / wave - 1;
    const std::uint64_t next =
        divide_up(parts[0].counted.warps / launch.image->warps_per_block, wave);
    const auto add = [&](Kind added, std::uint64_t share, BlockRange range) {
        parts[0].blocks -= share;
        parts.push_back({added, share, range});
    };
    if (kind == Kind::First && next <= last) {
        return add(Kind::LastWave, wave, {last * wave, wave});
    }
    const GridProfile& profile = estimate_.probes.profile();
    const std::uint64_t waves = last - std::min(next, last);
    const BlockRange between = {next * wave, waves * wave};
    if (kind == Kind::LastWave && waves != 0 &&
        (!have_one_rate(parts[0].steady, parts[1].steady) ||
         !profile.are_alike({0, between.first}, between))) {
        const EvenPicks picks = waves <= kWavesBetween
                                    ? EvenPicks{between, between.count, 1}
                                    : profile.balanced({between, wave, kWavesBetween},
                                                       std::min(waves, kMostWavesBetween));
        for (std::uint64_t pick = 0; pick < picks.picks; ++pick) {
            add(Kind::Between,
                between.count * (pick + 1) / picks.picks - between.count * pick / picks.picks,
                picks[pick]);
        }
    }
    const std::uint64_t left = blocks % wave;
    if (reached_end) {
        parts[0].blocks -= left;
        parts[1].blocks += left;
    } else if (left != 0) {
        const std::uint64_t tail = tail_of(launch);
        add(Kind::PartialWave, left, {blocks - tail, tail});
        parts.back().blocks = tail;
    }
}

void Device::begin_part() {
    using Kind = Estimate::Part::Kind;
    const Estimate::Part& part = estimate_.parts[estimate_.at];
    const LaunchCommand& launch = command_of(estimate_.index);
    // Blocks of two speeds may share a wave between, and then its early rate is not its mean.
    estimate_.rate = part.kind == Kind::Between
                         ? SteadyRate()
                         : SteadyRate(estimate_.probes, part.timed.count, wave_of(launch),
                                      log->config().l2.size_bytes);
    if (part.kind != Kind::PartialWave) {
        estimate_.rate.end_after(part.timed.count * estimate_.probes.block_length(), now());
    }
    estimate_.before = memory;
    estimate_.since = now();
    std::get<TimedMachine>(machine).begin_launch(launch, estimate_.index, 0,
                                                 WaveSample::without_first(part.timed.first));
}

void Device::begin_counting() {
    estimate_.phase = Estimate::Phase::Counting;
    if (estimate_.whole_end == kNever) {
        estimate_.before = {};
    }
    estimate_.rate = {};
    estimate_.most_work = most_work_on(log->config().sm.count);
    untimed_.begin_launch(command_of(estimate_.index), estimate_.index);
}

void Device::go_on_estimating(FinishedLaunch part) {
    const LaunchResult& launch = launches.running(part.index);
    const auto steady = [&](Cycle since) {
        return part.steady.cycles != 0 ? std::move(part.steady)
                                       : Stretch{now() - since, part.counters};
    };
    switch (estimate_.phase) {
        case Estimate::Phase::Trying: return end_trial(std::move(part.counters));
        case Estimate::Phase::Repeating: return end_repeat(std::move(part.counters));
        case Estimate::Phase::Seeking: return end_seeking();
        case Estimate::Phase::Probing: estimate_.probes.add(part.counters); return probe_or_time();
        case Estimate::Phase::Sampling:
            if (part.counters.finished_blocks == launch.grid.volume() && !estimate_.keeps_waiting) {
                estimate_.whole_end = part.end;
            }
            return end_part(part.counters, steady(estimate_.since), true);
        case Estimate::Phase::Counting: return end_counting(std::move(part.counters));
        case Estimate::Phase::Evaluating:
            estimate_.phase = Estimate::Phase::StandingIn;
            return begin_timed(*ideal_, part.index);
        case Estimate::Phase::StandingIn:
            estimate_ = {};
            return finish_launch(part.index, part.end, std::move(part.counters));
        case Estimate::Phase::Timing:
            if (part.skipped.empty()) {
                estimate_ = {};
                return finish_launch(part.index, part.end, std::move(part.counters));
            }
            estimate_.phase = Estimate::Phase::Filling;
            estimate_.counters = part.counters;
            estimate_.parts.push_back({.steady = steady(launch.start_cycle + launch.latency)});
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
    const double work = real(work_in(all));
    // Nothing is estimated if the copy ran it all, and came to what the functional run did.
    const bool is_exact = estimate_.whole_end != kNever &&
                          work_in(all) == work_in(estimate_.parts[0].counted) &&
                          memory.holds_the_same_as(estimate_.before) &&
                          memory.printed() == estimate_.before.printed();
    estimate_.before = {};
    if (is_exact) {
        estimate_.counters = std::move(estimate_.parts[0].counted);
        return hold(estimate_.whole_end, 0);
    }
    const auto untimed_work = [&](const Estimate::Part& part) {
        return std::max(work * ratio(part.blocks, blocks) - real(work_in(part.counted)), 0.0);
    };
    // The counts are exact, so they show whether the rest had more accesses than its rates allow.
    double expected = 0;
    double missing = 0;
    for (const Estimate::Part& part : estimate_.parts) {
        const double untimed = untimed_work(part) * effort_per_instruction(part.steady.counters);
        expected += untimed;
        missing +=
            (real(work_in(part.counted)) + untimed_work(part)) * effort_per_instruction(all) -
            real(effort_of(part.counted.total())) - untimed;
    }
    const double excess = ratio(missing, expected);
    const double scale = std::fabs(excess) > kMostNoise ? 1 + excess : 1;
    Cycle end = now();
    Count begun = 0;
    Bytes filled = 0;
    for (const Estimate::Part& part : estimate_.parts) {
        all.add_timing(part.counted, 1);
        filled += filled_bytes(part.counted.l2);
        end += extrapolate(part.steady, untimed_work(part) * scale, all);
        begun += part.counted.warps / launch.image->warps_per_block;
    }
    // The rest would have swept the timed blocks' lines away, and the next sample must not find
    // them. The L2's sets fill unevenly, so some lines outlast a single turn.
    if (const Bytes l2_bytes = log->config().l2.size_bytes;
        2 * filled < 3 * l2_bytes && all.l2.misses > all.l2.hits &&
        std::min(filled_bytes(all.l2), memory.buffer_bytes()) > l2_bytes) {
        empty_l2();
    }
    // A stretch may see no block start, so those that did are scaled up to the grid.
    const Count placed = std::accumulate(all.gpc_blocks.begin(), all.gpc_blocks.end(), Count{0});
    for (Count& own : all.gpc_blocks) {
        own = static_cast<Count>(std::round(real(own) * ratio(blocks, placed)));
    }
    estimate_.counters = std::move(all);
    hold(end, blocks - std::min(begun, blocks - 1));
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
