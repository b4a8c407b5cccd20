#include "sm/background_work.h"

#include "memory/clusters.h"
#include "sm/datapath.h"
#include "sm/wake_up_logic.h"

namespace warpscope {

void BackgroundWork::issue(unsigned slot, Pc pc, Datapath& datapath, WakeUpLogic& wake_up,
                           SmContext& context) {
    const Instruction& instruction = datapath.warps.code(slot, pc);
    const Cycle next = context.now + 1;
    if (instruction.opcode == Opcode::WarpgroupProduct) {
        const bool waits = (datapath.warps.core(slot).at_barrier() & bit(slot)) != 0;
        datapath.warps.enter(slot, waits ? Stall::Barrier : Stall::Branch, pc, next, context);
        if (context.released != 0) {
            start_product(pc, instruction, datapath, wake_up, context);
        } else if (!waits) {
            wake_up.wake_at(slot, next);
        }
        return;
    }
    Cycle resumes = next;
    if (instruction.opcode == Opcode::BulkCopy) {
        start_copies(slot, pc, datapath, context);
    } else if (context.lanes != 0) {
        resumes = std::max(next, use_groups(slot, instruction, context.now));
    }
    const Stall stall = instruction.mode == Mode::Products ? Stall::Product : Stall::AsyncCopy;
    datapath.warps.enter(slot, stall, pc, next, context);
    if (resumes != kNever) {
        wake_up.wake_at(slot, resumes);
    }
}

void BackgroundWork::start_product(Pc pc, const Instruction& instruction, Datapath& datapath,
                                   WakeUpLogic& wake_up, SmContext& context) {
    const Cycle now = context.now;
    products_.add(context.released, pc, warpgroup_times(*config_, instruction), now);
    for (const unsigned slot : SetBits(context.released)) {
        // It waited in the branch unit, and is the tensor units' instruction.
        --context.counters->unit_instructions[static_cast<unsigned>(Unit::Branch)];
        ++context.counters->unit_instructions[static_cast<unsigned>(Unit::Tensor)];
        ExecutionUnits& units = datapath.execute.units();
        const unsigned unit = units.number_of(datapath.warps[slot].scheduler, Unit::Tensor);
        if (units[unit].until() > now) {
            units[unit].end(std::max(units[unit].until(), products_.free_at()));
        } else {
            datapath.take_unit(unit, now, products_.free_at());
        }
        wake_up.wake_at(slot, now + 1);
        datapath.history.note_product(slot, pc, now);
    }
}

void BackgroundWork::start_copies(unsigned slot, Pc pc, Datapath& datapath, SmContext& context) {
    const Instruction& instruction = datapath.warps.code(slot, pc);
    const Route route = instruction.route;
    const Packet::Kind write =
        instruction.mode == Mode::None ? Packet::Kind::Store : Packet::Kind::Atomic;
    for (const BulkTraffic& traffic : std::exchange(context.bulk, {})) {
        if (traffic.lines.empty()) {
            const ClusterConfig& cluster = config_->cluster;
            const Cycle between_blocks =
                route == Route::Peer
                    ? cluster.latency_cycles + traffic.bytes / cluster.bytes_per_cycle
                    : 0;
            datapath.warps.core(slot).land(traffic.copy,
                                           context.now + copy_latency() + between_blocks);
            continue;
        }
        BulkCopyUnit::Copy copy = {traffic.copy,  slot,       pc, datapath.warps[slot].place, route,
                                   traffic.bytes, context.now};
        if (route == Route::Store) {
            stores_.resize(kMaxWarpsPerSm);
            copy.groups = {stores_[slot][0].add_copy(), stores_[slot][1].add_copy()};
        }
        bulk_.add(copy, traffic, route == Route::Store ? write : Packet::Kind::Load,
                  datapath.warps[slot].tag, datapath.warps[slot].marks(pc).address);
    }
    look_at_mail(context.now);
}

Cycle BackgroundWork::use_groups(unsigned slot, const Instruction& instruction, Cycle now) {
    const bool commits = instruction.opcode == Opcode::GroupCommit;
    if (instruction.mode == Mode::Products) {
        if (commits) {
            products_.commit(slot, now);
        }
        const Cycle end = commits ? 0 : products_.end_of_all_but(slot, instruction.offset);
        return end == 0 ? 0 : end + config_->unit.warpgroup_latency_cycles;
    }
    stores_.resize(kMaxWarpsPerSm);
    if (commits) {
        std::ranges::for_each(stores_[slot], &CopyGroups::commit);
        return 0;
    }
    const CopyGroups& groups = stores_[slot][instruction.mode == Mode::CopiesRead ? 0 : 1];
    awaiting_stores_ |= groups.within(instruction.offset) ? 0 : bit(slot);
    return groups.within(instruction.offset) ? groups.landed_at() : kNever;
}

void BackgroundWork::finish_store(const BulkCopyUnit::Copy& copy, bool is_written,
                                  const Datapath& datapath, WakeUpLogic& wake_up, Cycle at) {
    CopyGroups& groups = stores_[copy.slot][is_written ? 1 : 0];
    groups.answer(copy.groups[is_written ? 1 : 0], at);
    if ((awaiting_stores_ & bit(copy.slot)) == 0) {
        return;
    }
    const WarpSlots& warps = datapath.warps;
    const Instruction& wait = warps.code(copy.slot, warps[copy.slot].ledger.pc());
    if ((wait.mode == Mode::Copies) == is_written && groups.within(wait.offset)) {
        awaiting_stores_ &= ~bit(copy.slot);
        wake_up.wake_at(copy.slot, groups.landed_at());
    }
}

/// A miss takes the mean time of the two halves of a divided L2. That serves for a warp's loads,
/// but a copy waits for its slowest line, so here the halves are told apart.
Cycle BackgroundWork::latency_of(const Packet& reply) const {
    const Cycle spread = reply.from_dram ? config_->l2.far_cycles / 2 : 0;
    const bool is_far = reply.from % 2 != Clusters(*config_).side_of(reply.to);
    return is_far ? copy_latency() + spread : copy_latency() - std::min(spread, copy_latency() - 1);
}

void BackgroundWork::receive(const Packet& reply, Datapath& datapath, WakeUpLogic& wake_up,
                             Cycle now) {
    const std::optional<BulkCopyUnit::Copy> copy =
        bulk_.answer(reply.token, now + latency_of(reply));
    if (copy && copy->route == Route::Store) {
        finish_store(*copy, true, datapath, wake_up, copy->ends);
    } else if (copy) {
        datapath.warps.blocks().core(copy->place).land(copy->number, copy->ends);
        look_at_mail(now);
    }
}

void BackgroundWork::tick(Datapath& datapath, WakeUpLogic& wake_up, SmContext& context) {
    const Cycle now = context.now;
    if (const auto sent = bulk_.tick(now, datapath.execute.load_store().requests());
        sent && sent->route == Route::Store) {
        finish_store(*sent, false, datapath, wake_up, now + copy_latency());
    }
    next_event_ = bulk_.next_event();

    ResidentBlocks& blocks = datapath.warps.blocks();
    for (std::size_t place = 0; place < blocks.launches().size(); ++place) {
        if (!blocks.launches()[place].is_running()) {
            continue;
        }
        Core& core = blocks.core(place);
        const Core::Woken woken = core.open_mail(now);
        for (const Sleep& sleep : woken.sleeps) {
            datapath.warps[sleep.slot].scoreboard.reserve(
                datapath.warps.decoded(sleep.slot, sleep.pc),
                {now + config_->shared.latency_cycles, Stall::Mbarrier});
            wake_up.note_write_back(sleep.slot, datapath, context);
        }
        for (const unsigned slot : SetBits(woken.from_barrier)) {
            wake_up.wake_at(slot, now + 1 + config_->unit.barrier_cycles);
        }
        next_event_ = std::min(next_event_, core.next_mail());
    }
}

}  // namespace warpscope
