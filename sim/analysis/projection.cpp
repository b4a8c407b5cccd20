#include "analysis/projection.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/cost_model.h"
#include "analysis/metrics.h"
#include "reports/ratio.h"

namespace warpscope {
namespace {

/// Some tens of trips to DRAM. Before that, warps are still in step, and queues and caches filling.
constexpr Cycle kLeastTimedCycles = 16'000;
/// The trial's steps follow the run's own, since some instructions cost the host far more than
/// others. It gets this part of the run's, or this multiple until a block has ended.
constexpr Count kTrialPace = 4;
constexpr Count kLongestTrialStep = 1'000'000;
/// About the most of its peak that DRAM reaches, with reads and writes mixed.
constexpr double kStreamingShare = 0.9;
/// Blocks that have done this much more than the trial's are unlike them.
constexpr double kOverrun = 1.05;
/// After this much more than the trial expects of the whole launch, it says nothing of the rest.
constexpr double kFarOverrun = 1.5;

Count rounded_count(double value) {
    return static_cast<Count>(std::round(value));
}

template <class Group>
void scale_counts(Group& group, double scale) {
    auto counts = std::bit_cast<std::array<Count, sizeof(Group) / sizeof(Count)>>(group);
    for (Count& count : counts) {
        count = rounded_count(real(count) * scale);
    }
    group = std::bit_cast<Group>(counts);
}

/// What a functional run counts, for so many times its work.
Counters scaled_work(Counters counters, double scale) {
    scale_counts<WorkCounters>(counters, scale);
    for (InstructionCounters& instruction : counters.instructions) {
        scale_counts(instruction, scale);
    }
    return counters;
}

Bytes sampled_bytes(const Counters& counters) {
    Bytes bytes = 0;
    for (const auto& entry : counters.samples) {
        bytes += entry.second.bytes;
    }
    return bytes;
}

/// One slice of the run may take a launch well past its first stores. Null if none was kept.
const LaunchSnapshot* snapshot_of(const Gpu& gpu, std::uint32_t index) {
    return gpu.snapshots().find(gpu.launch_as_begun(index).kernel(), index);
}

bool has_written(const LaunchResult& launch) {
    const AccessCounters global = launch.counters.total().global;
    return global.store_requests + global.atomic_requests != 0;
}

Count started_blocks(const LaunchResult& launch) {
    return launch.counters.warps / divide_up<Count>(launch.block.volume(), kWarpSize);
}

/// The bytes that it stores, each counted once as far as the buffers' sizes show.
Bytes stored_bytes(const Counters& counters) {
    std::map<std::pair<Address, Bytes>, Bytes> by_buffer;
    for (const auto& [pc, sample] : counters.samples) {
        by_buffer[{sample.target.buffer, sample.target.buffer_bytes}] +=
            rounded_count(real(counters.instructions[pc].global.store_bytes) *
                          ratio(sample.new_bytes, sample.bytes));
    }
    Bytes bytes = 0;
    for (const auto& [buffer, stored] : by_buffer) {
        bytes += std::min(stored, buffer.second);
    }
    return bytes;
}

/// Write-backs begin only once the L2 is full, so an early rate leaves them out. What the L2
/// cannot keep is owed to DRAM, and the launch takes at least the time for that.
void add_owed_writes(LaunchResult& whole, const LaunchResult& so_far, const GpuConfig& config) {
    const Bytes stored = stored_bytes(whole.counters);
    const Bytes owed = stored - std::min<Bytes>(stored, config.l2.size_bytes);
    DramCounters& dram = whole.counters.dram;
    if (owed <= dram.write_bytes) {
        return;
    }
    dram.write_bytes = owed;
    const DramCounters& moved = so_far.counters.dram;
    const Bytes left = dram.read_bytes + dram.write_bytes - moved.read_bytes - moved.write_bytes;
    const double rate = kStreamingShare * peak_dram_bytes_per_cycle(config);
    whole.cycles = std::max(whole.cycles, so_far.cycles + rounded_count(real(left) / rate));
}

/// The rate so far is that of a full GPU, and at the end some SMs have no blocks left. The cost
/// model says what that adds, and less of it is still to come as the last blocks end.
double tail_cycles(const LaunchResult& whole, Count ended_blocks, const GpuConfig& config) {
    const CostModel model(whole, config);
    CostModel::Scenario even = model.as_run();
    even.spread.imbalance = even.spread.rounding = 1;
    const Count blocks = whole.grid.volume();
    const Count wave = std::min(blocks, Count{config.sm.count} * whole.occupancy.blocks_per_sm);
    return model.busy_cycles() * (ratio(model.busy_cycles(), model.busy_cycles(even)) - 1) *
           std::min(1.0, ratio(blocks - ended_blocks, wave));
}

}  // namespace

Projection::Projection(const Gpu& gpu, std::uint32_t index, const LaunchCommand& command)
    : index_(index),
      is_late_(snapshot_of(gpu, index) == nullptr && has_written(gpu.launch(index))),
      trial_(command, gpu.config(),
             snapshot_of(gpu, index) != nullptr ? snapshot_of(gpu, index)->memory : gpu.memory()) {}

void Projection::observe(const Gpu& gpu) {
    const LaunchOutline launch = gpu.launch_as_begun(index_);
    const Cycle busy = gpu.now() - std::min(gpu.now(), launch.start_cycle + launch.latency);
    if (4 * busy > 5 * marks_.back().cycles) {
        marks_.push_back({busy, gpu.launch(index_).counters});
    }
    while (marks_.size() > 1 && 2 * marks_[1].cycles <= busy) {
        marks_.pop_front();
    }
}

void Projection::go_on_with_trial(Count timed_instructions) {
    const Count fresh = timed_instructions - std::exchange(paced_by_, timed_instructions);
    const Count step = std::min(fresh, kLongestTrialStep) / kTrialPace;
    const Count most = std::min(fresh * kTrialPace, kLongestTrialStep);
    trial_.advance(step);
    for (Count spent = step; step != 0 && trial_.blocks() == 0 && spent < most; spent += step) {
        trial_.advance(step);
    }
}

/// The trial's total is a little out, and that must not swamp what is left near the end.
double Projection::instructions_left(const LaunchResult& so_far) const {
    const Count blocks = so_far.grid.volume();
    const Count started = started_blocks(so_far);
    const Count ended = so_far.counters.finished_blocks;
    const double waiting = real(blocks - started) * trial_.mean_instructions(started);
    const double resident = real(started - ended) * trial_.mean_instructions(ended);
    const double all = real(blocks) * trial_.mean_instructions();
    const double done = real(so_far.counters.total().warp_instructions);
    if (done > all) {
        return done > kFarOverrun * all ? 0 : waiting + resident / 2;
    }
    return std::clamp(all - done, waiting, waiting + resident);
}

std::optional<Projection::Outcome> Projection::project(const Gpu& gpu) {
    const LaunchResult so_far = gpu.launch(index_);
    if (so_far.busy_cycles() < kLeastTimedCycles) {
        return std::nullopt;
    }
    go_on_with_trial(so_far.counters.total().warp_instructions);
    const Counters recent = so_far.counters.since(marks_.front().counters);
    const double left = instructions_left(so_far);
    const double stretches_left = ratio(left, recent.total().warp_instructions);
    if (stretches_left == 0 || (is_late_ && trial_.may_work_in_place())) {
        return std::nullopt;
    }
    const double done = real(so_far.counters.total().warp_instructions);
    const Count ended = so_far.counters.finished_blocks;

    LaunchResult whole = so_far;
    whole.finished = true;
    whole.counters = scaled_work(trial_.counters(),
                                 ratio(done + left, trial_.counters().total().warp_instructions));
    whole.counters.add_timing(so_far.counters, 1);
    whole.counters.add_timing(recent, stretches_left);
    // Only a timed block's sample has the passes through the L1's banks.
    if (sampled_bytes(so_far.counters) >= sampled_bytes(trial_.counters())) {
        whole.counters.samples = so_far.counters.samples;
    }
    whole.cycles +=
        rounded_count(stretches_left * real(so_far.busy_cycles() - marks_.front().cycles));
    add_owed_writes(whole, so_far, gpu.config());
    whole.cycles += rounded_count(std::max(0.0, tail_cycles(whole, ended, gpu.config())));

    const double expected = real(started_blocks(so_far)) * trial_.mean_instructions();
    return Outcome{{.index = index_,
                    .kernel = short_name(whole.kernel().source_name),
                    .cycles = whole.cycles,
                    .cycles_left = whole.cycles - so_far.cycles,
                    .share_done = done / (done + left),
                    .blocks = whole.grid.volume(),
                    .tried_blocks = trial_.blocks(),
                    .is_on_course = done <= kOverrun * expected},
                   std::move(whole)};
}

}  // namespace warpscope
