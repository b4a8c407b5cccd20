#include "sm/out_of_order_core.h"

#include <algorithm>
#include <vector>

namespace warpscope {
namespace {

/// The scoreboard entries whose values an instruction needs. A guarded write keeps some lanes of
/// the old value, and so needs that too.
std::vector<std::uint16_t> reads_of(const Instruction& instruction, const IssueInfo& info) {
    const bool needs_old =
        instruction.guard.index != kAlways.index || instruction.opcode == Opcode::MatrixProduct;
    std::vector<std::uint16_t> reads(info.touched().begin() + (needs_old ? 0 : info.written_count),
                                     info.touched().end());
    // An entry that is both read and written is listed once, among the written.
    for (const Operand source : instruction.sources) {
        for (const Operand result : instruction.destinations) {
            if (source.present() && source.kind == result.kind &&
                source.index < result.index + std::max<int>(result.rows, 1) &&
                result.index < source.index + std::max<int>(source.rows, 1)) {
                reads.insert(reads.end(), info.written().begin(), info.written().end());
            }
        }
    }
    return reads;
}

}  // namespace

bool OutOfOrderCore::tick(Datapath& datapath, Port& port, SmContext& context) {
    WarpSlots& warps = datapath.warps;
    complete_accesses(datapath);
    commit(context.now);
    bool finished = false;
    if (warps.resident() != 0) {
        if (warps.stack(kSlot).finished()) {
            warps.enter(kSlot, Stall::Drain, warps[kSlot].ledger.pc(), context.now, context);
            finished = buffer_.entries().empty();
        } else {
            dispatch(datapath, context);
        }
        issue(datapath, context.now);
    }
    datapath.execute.load_store().tick(context.now, port, context.launches);
    complete_accesses(datapath);
    return finished;
}

/// The next instruction takes effect, and enters the reorder buffer.
void OutOfOrderCore::dispatch(Datapath& datapath, SmContext& context) {
    const std::deque<ReorderBuffer::Entry>& entries = buffer_.entries();
    WarpSlots& warps = datapath.warps;
    const Pc pc = warps.stack(kSlot).pc();
    const Instruction& instruction = warps.code(kSlot, pc);
    // An atomic's value is not there until its reply, so nothing may take effect behind it.
    const bool behind_atomic =
        !entries.empty() && !entries.back().traffic.empty() && entries.back().traffic[0].ordered;
    const bool must_drain = behind_atomic || instruction.traits().has(OpcodeTraits::kDrains);
    if (entries.size() == capacity_ || (must_drain && !entries.empty())) {
        warps.enter(kSlot, entries.front().reason, pc, context.now, context);
        return;
    }

    context.counters = &warps.counters(kSlot, context);
    context.traffic.clear();
    warps.core(kSlot).step(kSlot, context);
    warps.enter(kSlot, Stall::Issued, pc, context.now, context);
    const IssueInfo& info = warps.decoded(kSlot, pc);
    ++context.counters->unit_instructions[static_cast<unsigned>(info.unit)];
    datapath.note_divergence(kSlot, context);
    datapath.note_product(info.unit, kSlot, pc, context);
    context.traffic.wavefronts += info.shuffles ? 1 : 0;
    ReorderBuffer::Entry entry = {.pc = pc, .entered = context.now};
    if (!context.traffic.empty()) {
        entry.traffic = {context.traffic};
        entry.is_store = instruction.opcode == Opcode::Store;
        entry.reason = datapath.begin_access(kSlot, pc, context);
    }
    buffer_.add(std::move(entry), reads_of(instruction, info), info.written());
}

/// Starts the entries that have their operands: oldest first, and one to each unit.
void OutOfOrderCore::issue(Datapath& datapath, Cycle now) {
    const WarpSlots& warps = datapath.warps;
    LoadStoreUnit& load_store = datapath.execute.load_store();
    for (ReorderBuffer::Entry& entry : buffer_.entries()) {
        const IssueInfo& info = warps.decoded(kSlot, entry.pc);
        BusyPeriods& unit = datapath.execute.units().of(0, info.unit);
        if (entry.started || unit.until() > now || !buffer_.has_operands(entry, now) ||
            (is_queued(info.unit) && load_store.is_full(info.unit))) {
            continue;
        }
        entry.started = true;
        unit.begin(now + 1, now + std::max<Cycle>(info.interval, 1));
        if (entry.traffic.empty()) {
            entry.done = now + std::max<Cycle>(info.latency, 1);
        } else {
            const std::uint32_t token = load_store.add_access();
            load_store.access_of(token) = {kSlot, entry.pc, entry.entered, entry.reason,
                                           warps[kSlot].tag};
            load_store.queue(info.unit, token, warps.code(kSlot, entry.pc), entry.traffic[0]);
        }
    }
}

void OutOfOrderCore::complete_accesses(Datapath& datapath) {
    datapath.execute.load_store().take_completed([&](const MemoryAccess& access) {
        buffer_.find(access.issued)->done = access.ready;
        --datapath.warps.status(kSlot).pending_accesses;
    });
}

void OutOfOrderCore::commit(Cycle now) {
    std::deque<ReorderBuffer::Entry>& entries = buffer_.entries();
    while (!entries.empty() && entries.front().done <= now) {
        entries.pop_front();
    }
}

}  // namespace warpscope
