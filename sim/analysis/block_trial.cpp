#include "analysis/block_trial.h"

#include <algorithm>
#include <set>

#include "reports/ratio.h"

namespace warpscope {
namespace {

constexpr std::uint64_t kMostTried = 256;
constexpr Count kMostTrialInstructions = 16'000'000;
/// The share by which a block's second run may differ from its first.
constexpr double kMostChange = 0.2;

}  // namespace

BlockTrial::BlockTrial(const LaunchCommand& launch, const GpuConfig& config, DeviceMemory memory)
    : launch_(launch.bound_to(launch.image->read_constants(memory))),
      memory_(std::move(memory)),
      machine_(config, {}),
      probes_(*launch.image, kMostTried),
      has_stopped_(launch.image->request.grid_barrier != 0) {}

void BlockTrial::advance(Count instructions) {
    for (const Count until = machine_.now() + instructions;
         !has_stopped_ && machine_.now() < until;) {
        if (machine_.can_launch()) {
            tried_ = second_try_ ? tried_ : probes_.next().value_or(tried_);
            machine_.begin_launch(launch_, 0, {tried_});
        }
        machine_.advance(until, second_try_ ? *second_try_ : memory_);
        if (second_try_) {
            follow_second_try();
        }
        for (const FinishedLaunch& ended : machine_.take_finished()) {
            probes_.add(ended.counters);
            if (probes_.count() == 1) {
                second_try_ = memory_;
            }
        }
        has_stopped_ = machine_.fault() || machine_.now() >= kMostTrialInstructions ||
                       (!second_try_ && !probes_.next());
    }
    if (has_stopped_) {
        memory_ = {};  // It holds on to every page that the real launch has written since.
        second_try_.reset();
    }
}

void BlockTrial::follow_second_try() {
    const double share =
        ratio(machine_.counters(0).total().warp_instructions, counters().total().warp_instructions);
    const bool has_ended = machine_.finished_blocks() == tried_.count;
    changes_its_own_work_ =
        machine_.fault() || share > 1 + kMostChange || (has_ended && share < 1 - kMostChange);
    if (has_ended || changes_its_own_work_) {
        machine_.abandon_launch();
        second_try_.reset();
    }
}

bool BlockTrial::may_work_in_place() const {
    std::set<Address> read;
    std::set<Address> written;
    for (Pc pc = 0; pc < counters().instructions.size(); ++pc) {
        const AccessCounters& global = counters().instructions[pc].global;
        if (global.load_sectors + global.store_sectors + global.atomic_sectors == 0) {
            continue;
        }
        const auto sample = counters().samples.find(pc);
        if (sample == counters().samples.end() || global.atomic_sectors != 0) {
            return true;
        }
        (global.load_sectors != 0 ? read : written).insert(sample->second.target.buffer);
    }
    return std::ranges::any_of(written, [&](Address buffer) { return read.contains(buffer); });
}

double BlockTrial::mean_instructions(std::uint64_t first_block) const {
    Count instructions = 0;
    Count blocks = 0;
    for (const GridProfile::Tried& each : probes_.profile().tried()) {
        if (each.block >= first_block) {
            instructions += each.instructions;
            blocks += launch_.image->cluster_blocks;
        }
    }
    return blocks == 0 && first_block != 0 ? mean_instructions() : ratio(instructions, blocks);
}

}  // namespace warpscope
