// The execute stage: an issued instruction collects its operands and takes an execution unit, or
// joins the queue of the load/store or texture unit.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "sm/copy_groups.h"
#include "sm/execution_units.h"
#include "sm/load_store_queueing.h"
#include "sm/load_store_service.h"
#include "sm/operand_collector.h"
#include "sm/sm_context.h"

namespace warpscope {

/// What a warp is waiting for while it needs the result of this traffic.
inline Stall access_reason(Unit unit, const Traffic& traffic) {
    Stall reason = traffic.line_count > 0 ? Stall::GlobalMemory : Stall::SharedMemory;
    reason = traffic.path == Traffic::Path::Constant ? Stall::ConstantMemory : reason;
    return unit == Unit::Texture ? Stall::Texture : reason;
}

class ExecuteStage {
public:
    /// `config` must outlive the stage and its copies.
    ExecuteStage(const GpuConfig& config, unsigned sm) : units_(config), load_store_(config, sm) {
        collectors_.fill(OperandCollector(config));
    }

    ExecutionUnits& units() { return units_; }
    const ExecutionUnits& units() const { return units_; }
    LoadStoreUnit& load_store() { return load_store_; }
    const LoadStoreUnit& load_store() const { return load_store_; }
    const OperandCollector& collector(unsigned scheduler) const { return collectors_[scheduler]; }
    CopyGroups& copies(unsigned slot) { return copies_[slot]; }
    bool has_copies_in_flight(unsigned slot) const {
        return (have_copied_ & bit(slot)) != 0 && copies_[slot].in_flight();
    }

    /// The warps whose copies had not all landed in that cycle, which is the last simulated.
    unsigned copying_warps(Cycle cycle) const {
        unsigned warps = 0;
        for (const unsigned slot : SetBits(have_copied_)) {
            warps += copies_[slot].in_flight() || copies_[slot].landed_at() > cycle ? 1 : 0;
        }
        return warps;
    }

    /// For an instruction of fixed latency. Returns the cycles beyond the first that its reads
    /// take.
    Cycle collect_operands(unsigned scheduler, unsigned slot, const IssueInfo& instruction,
                           Cycle now, Counters& counters) {
        const bool reuses = collectors_[scheduler].take_reuse_cache(slot);
        const Cycle delay = collectors_[scheduler].collect(instruction, reuses, now);
        counters.register_reads += instruction.read_count[reuses ? 1 : 0];
        counters.register_conflicts += delay;
        return delay;
    }

    /// Queues the context's traffic, for an access that the load/store unit has just added.
    void start_access(Unit unit, std::uint32_t token, const Instruction& instruction,
                      SmContext& context) {
        MemoryAccess& access = load_store_.access_of(token);
        if (instruction.opcode == Opcode::CopyAsync) {
            access.copy = copies_[access.slot].add_copy();
            have_copied_ |= bit(access.slot);
        } else if (context.late_arrivals != 0) {
            copies_[access.slot].add_arrivals(std::exchange(context.late_arrivals, 0));
        }
        load_store_.queue(unit, token, instruction, context.traffic);
    }

    /// Serves the queues, and frees each unit whose queue has room again.
    void tick(Port& port, SmContext& context) {
        const bool loads_waited = load_store_.is_full(Unit::LoadStore);
        const bool fetches_waited = load_store_.is_full(Unit::Texture);
        load_store_.tick(context.now, port, context.launches);
        if (load_store_.has_prefetches()) [[unlikely]] {
            load_store_.send_prefetches(*context.remote, context.launches);
        }
        if (loads_waited && !load_store_.is_full(Unit::LoadStore)) {
            units_.of(0, Unit::LoadStore).end(context.now + 1);
        }
        if (fetches_waited && !load_store_.is_full(Unit::Texture)) {
            units_.of(0, Unit::Texture).end(context.now + 1);
        }
    }

    void archive(auto& keep) { keep(have_copied_, collectors_, units_, load_store_, copies_); }

private:
    WarpMask have_copied_ = 0;  ///< The slots whose copy groups have ever been used.
    std::array<OperandCollector, kMaxSchedulers> collectors_;
    ExecutionUnits units_;
    LoadStoreUnit load_store_;
    std::array<CopyGroups, kMaxWarpsPerSm> copies_;
};

}  // namespace warpscope
