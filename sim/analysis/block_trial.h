// Counts what a launch will do, by running a few of its blocks functionally on a copy of the
// memory.
#pragma once

#include <optional>

#include "gpu/block_probes.h"
#include "gpu/functional_machine.h"

namespace warpscope {

class BlockTrial {
public:
    /// `memory` is as the launch found it. `config` must outlive the trial.
    BlockTrial(const LaunchCommand& launch, const GpuConfig& config, DeviceMemory memory);
    BlockTrial(const BlockTrial&) = delete;
    BlockTrial& operator=(const BlockTrial&) = delete;

    /// Runs about so many warp instructions. It gives up at a fault, or at a block that goes on
    /// and on, as one does that waits for another.
    void advance(Count instructions);

    /// Those that have ended.
    Count blocks() const { return counters().finished_blocks; }
    /// Their sum. The first was the block whose accesses are sampled.
    const Counters& counters() const { return probes_.sum(); }
    /// The mean warp instructions of those from this place in the grid on, or of all if none is.
    double mean_instructions(std::uint64_t first_block = 0) const;
    /// False only if the first block was seen to load from none of the buffers that it wrote.
    bool may_work_in_place() const;
    /// Whether the first block did other work when it ran again on what it had written.
    bool changes_its_own_work() const { return changes_its_own_work_; }

private:
    void follow_second_try();

    LaunchCommand launch_;
    DeviceMemory memory_;
    FunctionalMachine machine_;
    BlockProbes probes_;
    BlockRange tried_;
    std::optional<DeviceMemory> second_try_;  ///< While the first block runs again.
    bool has_stopped_;
    bool changes_its_own_work_ = false;
};

}  // namespace warpscope
