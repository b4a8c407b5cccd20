// Runs a launch for its values and counts alone, with the same cores as a timed run.
#pragma once

#include <optional>
#include <vector>

#include "gpu/command_log.h"
#include "gpu/launch_memo.h"
#include "gpu/run_types.h"
#include "gpu/watchdog.h"
#include "support/archive.h"

namespace warpscope {

/// Blocks run one at a time, which suits the host's caches. While one fails to finish, others join
/// it, up to what the GPU would hold, so that blocks that wait for each other still can.
class FunctionalMachine {
public:
    /// `config` must outlive the machine and its copies.
    FunctionalMachine(const GpuConfig& config, const RunOptions& options);

    // The same as a timed machine's, with one launch at a time and an epoch for each turn.
    static bool between_epochs() { return true; }
    std::vector<FinishedLaunch> take_finished();
    bool can_launch() const { return launch_ == nullptr; }
    /// Runs only the blocks of `ranges`, if there are any.
    void begin_launch(const LaunchCommand& launch, std::uint32_t index,
                      std::vector<BlockRange> ranges = {});
    /// Runs one block, and samples its first warp's accesses wherever in the grid it lies.
    void begin_probe(const LaunchCommand& launch, std::uint32_t index, std::uint64_t block);
    /// Forgets the launch, and its fault if it met one.
    void abandon_launch();

    /// Gives every resident warp a turn, stopping early when `now` reaches `limit`. Returns a
    /// measure of the host work done.
    Count advance(Cycle limit, DeviceMemory& memory);

    /// In warp instructions, there being no cycles.
    Cycle now() const { return instructions_; }
    const std::optional<Fault>& fault() const { return fault_; }
    Counters counters(std::uint32_t /*index*/) const { return counters_; }
    Count finished_blocks() const { return counters_.finished_blocks; }
    std::vector<const Core*> cores() const;
    Bytes footprint() const;
    void archive(Archive& keep, const RunningLaunches& launches);

private:
    bool launch_finished() const { return counters_.finished_blocks == blocks_; }
    bool is_cooperative() const { return launch_->image->request.grid_barrier != 0; }
    bool reuse_earlier_launch(DeviceMemory& memory);
    bool admit_cluster();
    void admit_block();
    void pass_mail();
    void run_core(Core& core, Cycle limit, DeviceMemory& memory);
    void run_warp(Core& core, unsigned slot, Cycle limit, DeviceMemory& memory,
                  StepContext& context);

    const GpuConfig& config_;
    bool check_;
    bool default_limits_;
    const LaunchCommand* launch_ = nullptr;
    std::uint32_t index_ = 0;
    bool is_probe_ = false;
    std::vector<Core> cores_;
    Counters counters_;
    Watchdog watchdog_;
    Count instructions_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t started_blocks_ = 0;
    std::vector<BlockRange> waiting_;  ///< The next last.
    std::optional<Fault> fault_;
    LaunchMemo memo_;  ///< It changes no result, so no checkpoint holds it.
};

}  // namespace warpscope
