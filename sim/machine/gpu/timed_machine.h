// The SMs, the interconnect and the memory partitions, and the epoch loop that joins them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/command_log.h"
#include "gpu/copy_engines.h"
#include "gpu/parts.h"
#include "gpu/run_types.h"
#include "gpu/thread_governor.h"
#include "gpu/watchdog.h"
#include "gpu/wave_sample.h"
#include "gpu/worker_pool.h"
#include "memory/partition.h"
#include "memory/request_list.h"
#include "sm/block_scheduler.h"
#include "sm/sm.h"

namespace warpscope {

/// Within an epoch every SM and partition advances alone. Stores, packets, credits and blocks pass
/// between them only at its end, in a fixed order, so neither threads nor pauses change a result.
class TimedMachine {
public:
    /// `config` must outlive the machine and its copies.
    TimedMachine(const GpuConfig& config, const RunOptions& options);

    // Between epochs.
    bool between_epochs() const { return now_ == epoch_end_; }
    std::vector<FinishedLaunch> take_finished();
    bool can_launch() const { return running_.size() < config_.chip.concurrent_kernels; }
    void begin_launch(const LaunchCommand& launch, std::uint32_t index, Cycle latency,
                      WaveSample sample = {});
    /// By channel, and then by slice.
    std::vector<L2Slice::Contents> l2_contents() const;
    /// Before the first launch. `code` may be null, and must otherwise outlive the machine.
    void warm(std::span<const L2Slice::Contents> l2, const DecodedKernel* code);
    /// Before the first launch: goes on from the other's clock and L2, without what is running.
    void take_over_from(const TimedMachine& other, DeviceMemory& memory);
    /// The host has written this range.
    void note_copy(Address address, Bytes bytes);
    RemoteMemory& remote() { return interconnect_.remote(); }
    const RemoteMemory& remote() const { return interconnect_.remote(); }
    CopyEngines::Usage usage() const;
    /// Dispatches blocks, and begins an epoch that ends by `next_event`.
    void open_epoch(Cycle next_event, const DeviceMemory& memory);
    void restart_watchdog();

    /// Runs to the end of the epoch, or to `limit`. Returns a measure of the host work done.
    Count advance(Cycle limit, DeviceMemory& memory);

    Cycle now() const { return now_; }
    const std::optional<Fault>& fault() const { return fault_; }

    /// Those of a launch that is running, so far.
    Counters counters(std::uint32_t index) const;
    /// Of the launches that are running.
    Count finished_blocks() const;
    std::vector<const Core*> cores() const;
    /// Null if no launch has used it.
    const Sm* sm(unsigned index) const { return index < sms_.size() ? &sms_[index] : nullptr; }
    const Partition& partition(unsigned channel) const { return partitions_[channel]; }
    void list_in_flight(RequestList& list) const;
    void watch(unsigned sm, const AccessName& access) { sms_[sm].watch(access); }
    Bytes footprint() const;
    void archive(Archive& keep, const RunningLaunches& launches);

private:
    struct Running {
        SmLaunch launch;
        Cycle ready_at = 0;  ///< When its launch latency has passed.
        std::uint64_t blocks = 0;
        std::uint64_t next_block = 0;
        WaveSample sample = {};
        Breakdown breakdown = {};
        PolicyHandle<BlockScheduler> scheduler = {};
        bool has_begun = false;
        bool may_wait_for_blocks = false;  ///< Then none may be kept from a free place.
    };

    /// Those of the warp schedulers. A launch that finds the chip empty begins them anew.
    struct Conferences {
        Cycle period = 0;  ///< 0 for none.
        Cycle last = 0;
        Count held = 0;
    };

    /// Sums do not depend on which worker counted what. For a breakdown each part has its own.
    struct alignas(64) WorkerCounters : std::array<Counters, kLaunchTags> {};

    Count advance_on(unsigned workers, Cycle limit, DeviceMemory& memory);
    void advance_parts(unsigned workers, Cycle end, const DeviceMemory& memory);
    void advance_partition(std::size_t channel, Cycle end, unsigned worker);
    void exchange(unsigned workers, DeviceMemory& memory);
    static SmLaunch for_sms(const LaunchCommand& launch, std::uint32_t index, LaunchTag tag);
    void warm_lines(Line first, Line end);
    void add_sm();
    void archive_counters(Archive& keep);
    void make_block_scheduler(Running& running) const;
    std::optional<unsigned> place_block(const Running& running);
    bool dispatch_blocks(Running& running, Count& allowed);
    bool dispatch_clusters(Running& running, Count& allowed);
    WarpMask start_block(Running& running, unsigned sm);
    void confer();
    void pass_mail();
    void watch(const DeviceMemory& memory);
    Count finished_blocks(LaunchTag tag) const;
    void add_usage(LaunchTag tag, CopyEngines::Usage& usage) const;
    Counters counters_of(LaunchTag tag) const;

    // Breakdowns.
    bool counts_by_part() const { return options_.breakdown_cycles != 0; }
    WorkerCounters& counters_for(std::size_t part, unsigned worker) {
        return counters_[counts_by_part() ? part : worker];
    }
    Count advance_to(Cycle limit, DeviceMemory& memory);
    std::vector<FlatCounters> counters_by_part(LaunchTag tag) const;

    const GpuConfig& config_;
    RunOptions options_;
    PartNumbers parts_;
    const PolicyInfo* scheduler_;
    const DecodedKernel* warm_code_ = nullptr;
    std::vector<Sm> sms_;
    Interconnect interconnect_;
    std::vector<Partition> partitions_;
    WorkerPool pool_;
    ThreadGovernor governor_;
    std::vector<WorkerCounters> counters_;
    Watchdog watchdog_;

    Cycle now_ = 0;
    Cycle watched_since_ = 0;
    Cycle epoch_start_ = 0;
    Cycle epoch_end_ = 0;
    Conferences conferences_;
    std::vector<Running> running_;   ///< Oldest first.
    CopyEngines::Usage usage_ = {};  ///< Of the launches that have finished.
    std::vector<Line> loaded_code_;  ///< The first line of each kernel copied to the device.
    LaunchTag next_tag_ = 0;
    unsigned next_sm_ = 0;
    bool any_busy_ = false;      ///< SMs, as of the last look.
    bool any_resident_ = false;  ///< Likewise.
    std::optional<Fault> fault_;
};

}  // namespace warpscope
