// The SMs, the interconnect and the memory partitions, and the epoch loop that joins them.
#pragma once

#include <optional>
#include <vector>

#include "gpu/command_log.h"
#include "gpu/run_types.h"
#include "gpu/watchdog.h"
#include "gpu/worker_pool.h"
#include "mem/partition.h"
#include "sm/sm.h"

namespace warpscope {

/// Within an epoch every SM and partition advances alone. Stores, packets, credits and blocks pass
/// between them only at its end, in a fixed order, so neither threads nor pauses change a result.
class TimedMachine {
public:
    /// `config` must outlive the machine and its copies.
    TimedMachine(const GpuConfig& config, const RunOptions& options);

    void begin_launch(const LaunchCommand& launch);

    /// Runs to the end of the epoch, or to `limit`. Returns a measure of the host work done.
    Count advance(Cycle limit, DeviceMemory& memory);

    Cycle now() const { return now_; }
    bool launch_finished() const { return finished_; }
    const std::optional<Fault>& fault() const { return fault_; }
    /// Those of the current launch, so far.
    Counters counters() const;
    Count finished_blocks() const;
    std::vector<const Core*> cores() const;
    /// Null if no launch has used it.
    const Sm* sm(unsigned index) const { return index < sms_.size() ? &sms_[index] : nullptr; }
    Bytes footprint() const;

private:
    struct alignas(64) WorkerCounters : Counters {};

    template <class Work>
    void in_parallel(std::size_t parts, Work work);
    void advance_sms(Cycle end, const DeviceMemory& memory);
    void end_epoch(DeviceMemory& memory);
    void dispatch_blocks();
    std::span<Sm> used_sms() { return std::span(sms_).first(used_sms_); }
    std::span<const Sm> used_sms() const { return std::span(sms_).first(used_sms_); }

    const GpuConfig& config_;
    RunOptions options_;
    std::vector<Sm> sms_;
    Interconnect interconnect_;
    std::vector<Partition> partitions_;
    WorkerPool pool_;
    std::vector<WorkerCounters> counters_;  ///< Sums do not depend on who counted what.
    Watchdog watchdog_;

    Cycle now_ = 0;
    Cycle launch_start_ = 0;
    Cycle epoch_start_ = 0;
    Cycle epoch_end_ = 0;
    std::size_t used_sms_ = 0;
    std::size_t next_sm_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t next_block_ = 0;
    bool finished_ = true;
    std::optional<Fault> fault_;
};

}  // namespace warpscope
