#include "gpu/steady_rate.h"

#include <algorithm>
#include <cmath>

#include "gpu/wave_sample.h"
#include "reports/ratio.h"

namespace warpscope {
namespace {

constexpr Count kStepsInLaunch = 384;
constexpr Count kLeastStepsInWave = 8;
constexpr Count kLeastStepOfWarp = 64;
constexpr std::size_t kLeastSteps = 6;
constexpr std::size_t kMostSteps = 48;
constexpr Cycle kCyclesBetweenLooks = 256;
constexpr double kRateTolerance = 0.02;
constexpr double kMixTolerance = 0.03;

/// A scattered access counts for its sectors, so that a costly ending cannot hide in a few
/// instructions.
double weight_in_mix(const InstructionCounters& counted) {
    return real(effort_of(counted));
}

/// The share of one's work that would have to move to other instructions to match the other's.
double distance_in_mix(const Counters& one, const Counters& other) {
    const double of_one = weight_in_mix(one.total());
    const double of_other = weight_in_mix(other.total());
    double distance = 0;
    for (std::size_t pc = 0; pc < one.instructions.size(); ++pc) {
        distance += std::fabs(weight_in_mix(one.instructions[pc]) / of_one -
                              weight_in_mix(other.instructions[pc]) / of_other);
    }
    return distance / 2;
}

double cycles_per_instruction(const Stretch& from, const Stretch& to) {
    return ratio(to.cycles - from.cycles,
                 to.counters.total().warp_instructions - from.counters.total().warp_instructions);
}

}  // namespace

SteadyRate::SteadyRate(const BlockProbes& probes, std::uint64_t blocks, std::uint64_t wave,
                       Bytes l2_bytes)
    : next_look_(0), work_(blocks * probes.block_length()), l2_bytes_(l2_bytes) {
    const std::uint64_t resident = std::min(blocks, wave);
    const Count warps = resident * (probes.sum().warps / probes.sum().finished_blocks);
    step_ = std::max(
        kLeastStepOfWarp * warps,
        std::min(work_ / kStepsInLaunch, resident * probes.block_length() / kLeastStepsInWave));
}

void SteadyRate::end_after(Count work, Cycle now) {
    next_look_ = start_ = now;
    most_ = work;
}

std::optional<Stretch> SteadyRate::look(Cycle now, const Counters& so_far,
                                        const BlockProbes& probes) {
    const Count done = so_far.total().warp_instructions;
    next_look_ = now + kCyclesBetweenLooks;
    if (most_ != 0 && done >= most_) {
        return Stretch{now - start_, so_far};
    }
    if (step_ == 0 || done < step_ * (marks_.size() + 1)) {
        return std::nullopt;
    }
    marks_.push_back({now, so_far});
    const std::size_t steps = marks_.size();
    // Requests pile up at the link, so a stretch that waits for it stands for no other.
    if (steps > kMostSteps || so_far.link != LinkCounters()) {
        next_look_ = most_ != 0 ? next_look_ : kNever;
        step_ = 0;
        marks_.clear();
        return std::nullopt;
    }
    if (steps < kLeastSteps || is_l2_warming(so_far, ratio(done, work_), l2_bytes_)) {
        return std::nullopt;
    }
    const Stretch& first = marks_[steps / 3 - 1];
    const Stretch& middle = marks_[(steps / 3 + steps) / 2 - 1];
    Stretch steady = {now - first.cycles, so_far.since(first.counters)};
    const double change =
        cycles_per_instruction(middle, marks_.back()) / cycles_per_instruction(first, middle) - 1;
    if (std::fabs(change) > kRateTolerance ||
        distance_in_mix(steady.counters, probes.sum()) > kMixTolerance) {
        return std::nullopt;
    }
    return steady;
}

}  // namespace warpscope
