// An SM's warp slots: which warp is in each, where its code and threads are, and what it is doing.
#pragma once

#include <array>
#include <span>

#include "sm/resident_blocks.h"
#include "sm/scheduler_view.h"
#include "sm/sm_context.h"
#include "sm/warp_record.h"

namespace warpscope {

class WarpSlots {
public:
    /// `config` must outlive this and its copies.
    WarpSlots(const GpuConfig& config, unsigned sm, bool check);

    ResidentBlocks& blocks() { return blocks_; }
    const ResidentBlocks& blocks() const { return blocks_; }

    /// Returns the slots of the block's warps.
    WarpMask start_block(const SmLaunch& launch, std::uint64_t index, Cycle now,
                         Counters& counters);
    /// A warp that has exited keeps its slot until its accesses complete, and then retires.
    void note_exit(unsigned slot, Cycle now) {
        exited_ |= bit(slot);
        blocks_.note_exit(slot, now);
    }
    bool has_exited(unsigned slot) const { return (exited_ & bit(slot)) != 0; }
    void retire(unsigned slot, SmContext& context);

    WarpMask resident() const { return resident_; }
    /// Resident, not at a barrier, and not exited.
    WarpMask running() const { return resident_ & ~blocks_.at_barrier() & ~exited_; }
    unsigned scheduler_count() const { return scheduler_count_; }
    WarpMask of_scheduler(unsigned scheduler) const { return by_scheduler_[scheduler]; }

    WarpRecord& operator[](unsigned slot) { return records_[slot]; }
    const WarpRecord& operator[](unsigned slot) const { return records_[slot]; }
    Core& core(unsigned slot) { return blocks_.core(records_[slot].place); }
    const Core& core(unsigned slot) const { return blocks_.launches()[records_[slot].place].core; }
    const ReconvergenceStack& stack(unsigned slot) const { return core(slot).warp(slot).stack; }
    const Instruction& code(unsigned slot, Pc pc) const {
        return core(slot).image().kernel.code[pc];
    }
    const IssueInfo& decoded(unsigned slot, Pc pc) const { return records_[slot].decoded[pc]; }
    Counters& counters(unsigned slot, const SmContext& context) const {
        return *context.links[records_[slot].tag].counters;
    }
    /// Before the stages tick.
    void link(SmContext& context);

    WarpStatus& status(unsigned slot) { return status_[slot]; }
    const std::array<WarpStatus, kMaxWarpsPerSm>& statuses() const { return status_; }

    const AgeMatrix& ages() const { return older_; }

    /// From cycle `at` on, the warp's time is charged to `stall` and to the instruction at `pc`.
    void enter(unsigned slot, Stall stall, Pc pc, Cycle at, SmContext& context) {
        WarpRecord& warp = records_[slot];
        warp.ledger.close(at, context.links[warp.tag].by_pc);
        warp.ledger.set(stall, pc);
    }

    Bytes footprint() const;
    /// Roughly what the resident warps' registers take on the host.
    Bytes register_bytes() const { return register_bytes_; }

    /// `running` has the GPU's launches, by tag.
    void archive(Archive& keep, std::span<const SmLaunch> running);

private:
    unsigned scheduler_count_;
    std::array<WarpMask, kMaxSchedulers> by_scheduler_ = {};

    WarpMask resident_ = 0;
    WarpMask exited_ = 0;
    std::uint64_t arrivals_ = 0;
    Bytes register_bytes_ = 0;
    ResidentBlocks blocks_;
    std::array<WarpRecord, kMaxWarpsPerSm> records_ = {};
    std::array<WarpStatus, kMaxWarpsPerSm> status_ = {};
    AgeMatrix older_ = {};
};

}  // namespace warpscope
