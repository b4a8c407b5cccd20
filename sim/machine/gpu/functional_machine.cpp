#include "gpu/functional_machine.h"

#include <algorithm>

#include "functional/compactor.h"
#include "functional/diagnosis.h"
#include "sm/resident_blocks.h"
#include "support/bits.h"

namespace warpscope {
namespace {

/// Warp instructions in a turn. A warp that spins must let the others run.
constexpr Count kWarpTurn = 512;
constexpr Count kCoreTurn = 65536;

}  // namespace

FunctionalMachine::FunctionalMachine(const GpuConfig& config, const RunOptions& options)
    : config_(config),
      check_(options.check),
      default_limits_(!options.max_cycles),
      watchdog_(default_limits_) {}

std::vector<FinishedLaunch> FunctionalMachine::take_finished() {
    if (launch_ == nullptr || !launch_finished()) {
        return {};
    }
    launch_ = nullptr;
    return {{index_, 0, std::exchange(counters_, {})}};
}

void FunctionalMachine::begin_launch(const LaunchCommand& launch, std::uint32_t index,
                                     std::vector<BlockRange> ranges) {
    launch_ = &launch;
    index_ = index;
    is_probe_ = false;
    cores_.clear();
    counters_ = {};
    counters_.instructions.resize(launch.image->kernel.code.size());
    watchdog_ = Watchdog(default_limits_);
    waiting_ = std::move(ranges);
    if (waiting_.empty()) {
        waiting_.push_back({0, launch.image->request.grid.volume()});
    }
    std::ranges::reverse(waiting_);
    blocks_ = started_blocks_ = 0;
    for (const BlockRange& range : waiting_) {
        blocks_ += range.count;
    }
}

void FunctionalMachine::begin_probe(const LaunchCommand& launch, std::uint32_t index,
                                    std::uint64_t block) {
    begin_launch(launch, index, {{block, 1}});
    is_probe_ = true;
}

void FunctionalMachine::abandon_launch() {
    launch_ = nullptr;
    cores_.clear();
    counters_ = {};
    fault_.reset();
    memo_ = {};
}

/// Without clusters, that is one block.
bool FunctionalMachine::admit_cluster() {
    const unsigned size = launch_->image->cluster_blocks;
    const Count resident = started_blocks_ - counters_.finished_blocks;
    if (waiting_.empty() ||
        resident + size > Count{config_.sm.count} * launch_->occupancy.blocks_per_sm) {
        return false;
    }
    for (unsigned rank = 0; rank < size; ++rank) {
        admit_block();
    }
    return true;
}

void FunctionalMachine::admit_block() {
    auto core = std::ranges::find_if(cores_, &Core::has_room);
    if (core == cores_.end()) {
        CorePlace place = core_place(config_, static_cast<unsigned>(cores_.size()), check_);
        place.l1_banks = 0;  // Their conflicts cost only time.
        cores_.emplace_back().begin_launch(launch_->image, place, launch_->occupancy.blocks_per_sm);
        core = cores_.end() - 1;
    }
    const WarpMask slots = core->start_block(waiting_.back().first++, counters_);
    if (is_probe_) {
        core->sample_only(lowest_bit(slots));
    }
    ++started_blocks_;
    if (--waiting_.back().count == 0) {
        waiting_.pop_back();
    }
}

void FunctionalMachine::pass_mail() {
    if (launch_->image->sends_mail) {
        std::vector<Core*> all(cores_.size());
        std::ranges::transform(cores_, all.begin(), [](Core& core) { return &core; });
        Core::pass_mail(all, false);
    }
}

bool FunctionalMachine::reuse_earlier_launch(DeviceMemory& memory) {
    const bool may_reuse = launch_ != nullptr && started_blocks_ == 0 && !check_ &&
                           default_limits_ && blocks_ == launch_->image->request.grid.volume();
    const Counters* known = may_reuse ? memo_.begin(*launch_->image, memory) : nullptr;
    if (known == nullptr) {
        return false;
    }
    counters_ = *known;
    instructions_ += counters_.total().warp_instructions;
    started_blocks_ = blocks_;
    waiting_.clear();
    return true;
}

Count FunctionalMachine::advance(Cycle limit, DeviceMemory& memory) {
    if (reuse_earlier_launch(memory)) {
        return kWarpTurn;
    }
    const Count before = instructions_;
    // Doubling the blocks that have not finished fills the GPU in a few rounds.
    bool admitted = false;
    const Count unfinished =
        (started_blocks_ - counters_.finished_blocks) / launch_->image->cluster_blocks;
    for (Count more = is_cooperative() ? blocks_ : std::max<Count>(unfinished, 1);
         more > 0 && admit_cluster(); --more) {
        admitted = true;
    }
    try {
        for (Core& core : cores_) {
            run_core(core, limit, memory);
        }
    } catch (const KernelFault& stopped) {
        fault_ = stopped.fault();
    }
    if (!fault_ && !admitted && !launch_finished() && instructions_ == before && before < limit) {
        fault_ = stopped_run(cores(), Watchdog::kAllAtBarriers);
    }
    if (!fault_ && !admitted && !launch_finished() && watchdog_.is_due(instructions_)) {
        fault_ = watchdog_.check(instructions_, 0, counters_, cores(), memory);
    }
    if (!fault_ && launch_finished()) {
        memo_.end(counters_, memory);
    }
    return instructions_ - before;
}

void FunctionalMachine::run_core(Core& core, Cycle limit, DeviceMemory& memory) {
    StepContext context(memory, counters_);
    const Cycle end = std::min(limit, instructions_ + kCoreTurn);
    while (core.resident() != 0 && instructions_ < end) {
        for (const unsigned slot : SetBits(core.resident())) {
            if ((core.resident() & bit(slot)) != 0) {  // A compaction may end other warps.
                run_warp(core, slot, std::min(limit, instructions_ + kWarpTurn), memory, context);
            }
        }
        if (is_cooperative() || launch_->image->sends_mail) {
            return;  // A longer turn would be spent waiting for the other cores.
        }
    }
}

void FunctionalMachine::run_warp(Core& core, unsigned slot, Cycle limit, DeviceMemory& memory,
                                 StepContext& context) {
    const ReconvergenceStack& stack = core.warp(slot).stack;
    context.gives_way = false;
    while (!stack.finished() && (core.at_barrier() & bit(slot)) == 0 && instructions_ < limit &&
           !context.gives_way) {
        core.run(slot, context, instructions_, limit);
        if (context.traffic.ordered) {
            core.commit(memory);
            pass_mail();
            context.traffic.ordered = false;
        }
    }
    core.commit(memory);
    pass_mail();
    WarpMask ended = stack.finished() && !core.is_compacted(slot) ? bit(slot) : 0;
    while (core.compacts() && Compactor(core, slot).due() != 0) {
        Compactor compactor(core, slot);
        compactor.resolve(counters_);
        ended |= compactor.regroup(context).ended;
    }
    for (const unsigned each : SetBits(ended)) {
        core.retire(each, counters_);
    }
}

std::vector<const Core*> FunctionalMachine::cores() const {
    std::vector<const Core*> cores(cores_.size());
    std::ranges::transform(cores_, cores.begin(), [](const Core& core) { return &core; });
    return cores;
}

Bytes FunctionalMachine::footprint() const {
    Bytes bytes = counters_.instructions.size() * sizeof(InstructionCounters);
    for (const Core& core : cores_) {
        bytes += core.footprint();
    }
    return bytes;
}

}  // namespace warpscope
