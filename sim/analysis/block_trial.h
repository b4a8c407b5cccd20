// Counts what a launch will do, by running a few of its blocks functionally on a copy of the
// memory.
#pragma once

#include <vector>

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
    Count blocks() const { return counters_.finished_blocks; }
    /// Their sum. The first was the block whose accesses are sampled.
    const Counters& counters() const { return counters_; }
    /// The mean warp instructions of those from this place in the grid on, or of all if none is.
    double mean_instructions(std::uint64_t first_block = 0) const;

private:
    struct Tried {
        std::uint64_t first_block = 0;
        Count instructions = 0;
    };

    LaunchCommand launch_;
    DeviceMemory memory_;
    FunctionalMachine machine_;
    /// A cluster is tried whole. Without clusters, each block is one.
    std::uint64_t clusters_;
    std::uint64_t stride_;
    std::uint64_t cluster_;
    bool has_stopped_;
    std::vector<Tried> tried_;
    Counters counters_;
};

}  // namespace warpscope
