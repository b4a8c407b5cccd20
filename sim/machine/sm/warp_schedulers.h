// An SM's warp schedulers: the objects of the chosen policy, and what they are told. There is one
// for each sub-partition, or one that serves the whole SM and may also hold warps back.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "sm/datapath.h"
#include "sm/greedy_then_oldest.h"
#include "sm/scheduler.h"
#include "support/host_vectors.h"

namespace warpscope {

class WarpSchedulers {
public:
    /// `config` must outlive this and its copies.
    WarpSchedulers(const GpuConfig& config, const PolicyInfo& policy, std::string_view argument,
                   std::uint64_t seed)
        : config_(&config), policy_(&policy), argument_(argument), seed_(seed) {}

    /// Makes the policy's objects anew, for a launch that finds the SM empty.
    void restart(LoadStoreUnit& load_store);
    void start_warp(unsigned slot, unsigned scheduler);
    void finish_warp(unsigned slot, unsigned scheduler);

    /// One of `eligible`, which is not empty. The default policy is compiled into the SM's loop.
    WARPSCOPE_INLINE unsigned pick(unsigned scheduler, WarpMask eligible, const WarpSlots& warps,
                                   Cycle now) {
        const auto view = [&]() -> SchedulerView {
            return {warps.statuses(), now, scheduler, kNoSmStatus, &warps.ages()};
        };
        return is_default_ ? defaults_[scheduler].pick(eligible, view()) : ask(eligible, view());
    }
    unsigned ask(WarpMask eligible, const SchedulerView& view) {
        const unsigned slot = object_for(view.scheduler)->pick(eligible, view);
        if (whole_sm_) {
            reasons_[view.scheduler] = objects_[0]->reason();
        }
        if (slot >= kMaxWarpsPerSm || (eligible & bit(slot)) == 0) {
            refuse_pick();
        }
        return slot;
    }

    /// Why it made its last pick.
    std::string_view reason(unsigned scheduler) const {
        if (is_default_) {
            return defaults_[scheduler].reason();
        }
        return whole_sm_ ? reasons_[scheduler] : objects_[scheduler]->reason();
    }

    bool serve_whole_sm() const { return whole_sm_; }
    bool hold_loads_of(unsigned slot) const { return (holds_.loads & bit(slot)) != 0; }

    // Only for a scheduler of the whole SM.
    SchedulerView view(unsigned scheduler, const Datapath& datapath, WarpMask awaiting_memory,
                       Cycle now);
    /// The warps that may not issue their next instruction.
    WarpMask hold(const SchedulerView& view);
    WarpMask may_miss(const SchedulerView& view) { return objects_[0]->may_miss(view); }
    Cycle conference_cycles() const { return whole_sm_ ? objects_[0]->conference_cycles() : 0; }
    std::uint32_t report() { return whole_sm_ ? objects_[0]->report() : 0; }
    void hear(const Conference& conference) {
        if (whole_sm_) {
            objects_[0]->on_conference(conference);
        }
    }
    void note_blocks_waiting(Count blocks) { status_.blocks_waiting = blocks; }
    void note_ready(unsigned slot, const CodeMarks& code) {
        status_.at_load = (status_.at_load & ~bit(slot)) | (code.is_load ? bit(slot) : 0);
    }
    void note_issue(unsigned slot, Pc pc, const WarpSlots& warps, const Traffic& traffic);
    /// Passes on what the L1 has met, and empties its list.
    void take_cache_events(Datapath& datapath);

    /// The load/store unit must have been read already.
    void archive(Archive& keep, LoadStoreUnit& load_store);

private:
    [[noreturn]] static void refuse_pick();
    const SchedulerHandle& object_for(unsigned scheduler) const {
        return objects_[whole_sm_ ? 0 : scheduler];
    }

    const GpuConfig* config_;
    const PolicyInfo* policy_;
    std::string argument_;
    std::uint64_t seed_;

    std::vector<SchedulerHandle> objects_;
    bool whole_sm_ = false;
    bool is_default_ = false;
    /// They stand in for the default policy's objects, which take three loads to reach.
    std::array<GreedyThenOldest, kMaxSchedulers> defaults_ = {};
    Holds holds_;
    SmStatus status_;
    std::array<std::string_view, kMaxSchedulers> reasons_ = {};
};

}  // namespace warpscope
