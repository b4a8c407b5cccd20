// A streaming multiprocessor: the pipeline that decides when each of a core's instructions runs.
#pragma once

#include <optional>

#include "exec/core.h"
#include "sm/fetch_unit.h"
#include "sm/load_store_unit.h"
#include "sm/scheduler.h"
#include "sm/scoreboard.h"
#include "sm/stall_ledger.h"
#include "sm/wake_wheel.h"
#include "sm/warp_report.h"

namespace warpscope {

struct SmLaunch {
    std::shared_ptr<const LaunchImage> image;
    const DecodedKernel& decoded;  ///< Must outlive the SM and its copies.
    unsigned blocks_per_sm;
    Bytes shared_bytes_per_block;
    const SchedulerInfo& scheduler;
    std::uint64_t seed;
};

CorePlace core_place(const GpuConfig& config, unsigned sm);

class alignas(64) Sm {
public:
    Sm(const GpuConfig& config, unsigned index);

    void begin_launch(const GpuConfig& config, const SmLaunch& launch);
    void start_block(std::uint64_t index, Cycle now, Counters& counters);

    /// Simulates the cycles from `from` up to `end`, or up to a fault.
    void advance(Cycle from, Cycle end, Port& port, StepContext& context, bool tick_everything);

    Core& core() { return core_; }
    const Core& core() const { return core_; }
    const std::optional<Fault>& fault() const { return fault_; }
    /// The cycle after the one in which a warp last finished.
    Cycle last_finish() const { return last_finish_; }

    // For onlookers, when `now` cycles have been simulated.
    /// Adds the cycles of the stalls that are still under way.
    void add_open_intervals(Cycle now, Counters& counters) const;
    WarpState last_state(unsigned slot, Cycle now) const;
    WarpReport report(unsigned slot, Cycle now) const;
    Bytes footprint() const;

private:
    Cycle next_event(Cycle from, const Port& port) const;
    void tick(Port& port, StepContext& context);
    void receive(Port& port, StepContext& context);
    void wake(unsigned slot, StepContext& context);
    void schedule(unsigned scheduler, StepContext& context);
    void issue(unsigned scheduler, unsigned slot, StepContext& context);
    void issue_memory(unsigned slot, Pc pc, StepContext& context);
    void after_control(unsigned slot, Pc pc, StepContext& context);
    void check_scoreboard(unsigned slot, StepContext& context);
    void write_back(StepContext& context);
    void retire(unsigned slot, StepContext& context);
    void charge_busy_unit(unsigned slot, Cycle now, Counters& counters) const;

    const IssueInfo& decoded(Pc pc) const { return decoded_[pc]; }
    unsigned scheduler_of(unsigned slot) const { return scheduler_of_[slot]; }
    const BusyPeriods& unit_for(unsigned slot, Pc pc) const {
        return units_.of(scheduler_of(slot), decoded(pc).unit);
    }
    Stall busy_reason(Pc pc) const {
        return decoded(pc).unit == Unit::LoadStore ? Stall::MemoryThrottle : Stall::UnitBusy;
    }
    WarpMask& ready_for(Unit unit) { return ready_by_unit_[static_cast<unsigned>(unit)]; }

    unsigned index_;
    unsigned scheduler_count_;
    unsigned first_scheduler_ = 0;  ///< Schedulers take turns at the units that they share.
    const IssueInfo* decoded_ = nullptr;

    WarpMask ready_ = 0;            ///< Decoded and clear of the scoreboard.
    WarpMask awaiting_memory_ = 0;  ///< Held by a load whose write-back time is unknown.
    std::array<WarpMask, kUnitCount> ready_by_unit_ = {};
    std::array<WarpMask, kMaxSchedulers> warps_of_ = {};
    std::array<std::uint8_t, kMaxWarpsPerSm> scheduler_of_ = {};
    std::array<WarpStatus, kMaxWarpsPerSm> status_ = {};
    /// The reading of its unit's busy total when each ready warp became ready.
    std::array<Cycle, kMaxWarpsPerSm> busy_mark_ = {};

    Core core_;
    FetchUnit fetch_;
    Scoreboard scoreboard_;
    WakeWheel wheel_;
    std::vector<SchedulerHandle> schedulers_;
    ExecutionUnits units_;
    LoadStoreUnit load_store_;
    StallLedger ledger_;

    std::uint64_t arrivals_ = 0;
    Cycle active_since_ = 0;
    Cycle last_finish_ = 0;
    std::optional<Fault> fault_;
};

}  // namespace warpscope
