// In a launch that has a cost taken away, some instructions take effect and no time.
#include "sm/issue_stage.h"

namespace warpscope {

Waiver IssueStage::waiver_of(unsigned slot, Pc pc, const WarpSlots& warps) {
    const std::vector<Waiver>& waivers = warps[slot].kernel->waivers;
    return waivers.empty() ? Waiver::Never : waivers[pc];
}

/// Each still waits for its operands, since a value that an atomic returns is not there before.
bool IssueStage::pass_waived(unsigned slot, Datapath& datapath, SmContext& context) {
    WarpSlots& warps = datapath.warps;
    Core& core = warps.core(slot);
    const Core::Warp& warp = core.warp(slot);
    // A regrouped warp takes the time of one of its lanes, and successive warps choose all of them.
    const std::uint64_t turn = warps.status(slot).age;
    const auto lane = static_cast<unsigned>(13 * turn + turn / kWarpSize + core.place().sm) %
                      count_bits(warp.threads);
    const auto is_waived = [&](Pc pc) {
        const Waiver waiver = waiver_of(slot, pc, warps);
        return waiver == Waiver::Always ||
               (waiver == Waiver::OffItsPath && (warp.stack.active() & kLaneBits[lane]) == 0);
    };
    context.counters = &warps.counters(slot, context);
    WarpRecord& record = warps[slot];
    while (!record.buffer.empty() && is_waived(warp.stack.pc())) {
        const Pc pc = warp.stack.pc();
        datapath.ready.forget(slot, record.unit);
        InstructionCounters& counters = context.counters->instructions[pc];
        const InstructionCounters before = counters;
        core.step(slot, context);
        counters = before;
        context.diverged = false;
        if (compacts_ && compaction_.note_step(slot, pc, datapath, wake_up_, context)) {
            return false;
        }

        const Pc next = warp.stack.pc();
        datapath.fetch.skip_to(slot, warps, next);
        datapath.note_stack(slot, warp.stack);
        if (record.buffer.empty() ||
            record.scoreboard.wait_for(record.decoded[next]).until > context.now) {
            wake_up_.check_scoreboard(slot, datapath, context.now, context);
            return false;
        }
    }
    if (!record.buffer.empty()) {
        record.ledger.close(context.now, context.links[record.tag].by_pc);
        record.ledger.set(Stall::NotSelected, record.buffer.pc, context.now);
        datapath.expect_ready(slot, record, record.decoded[record.buffer.pc], context.now);
    }
    return true;
}

}  // namespace warpscope
