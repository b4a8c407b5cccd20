#include "sm/host_prefetch.h"

#include "support/prefetch.h"

namespace warpscope {
namespace {

/// Up to this much, the registers in use stay near enough that asking for them costs more.
constexpr Bytes kHostCacheBytes = Bytes{3} << 20;

void prefetch_warps(const Datapath& datapath, const IssueStage& issue, Cycle from, Cycle end,
                    const SmContext& context) {
    const WakeWheel& wheel = issue.wake_up().wheel();
    prefetch(&wheel);
    prefetch(&datapath.fetch);
    prefetch(&datapath.execute.load_store());
    prefetch(&datapath.ready);
    datapath.warps.prefetch();
    for (const unsigned slot : SetBits(datapath.ready.all() | wheel.waking(from, end))) {
        datapath.warps[slot].scoreboard.prefetch();
        if (!datapath.warps[slot].buffer.empty()) {
            datapath.prefetch_operands(slot, context);
        }
    }
}

}  // namespace

void prefetch_epoch(const Datapath& datapath, const IssueStage& issue, const Port& port, Cycle from,
                    Cycle end, SmContext& context) {
    context.warps_are_cold = datapath.warps.register_bytes() * context.sms_in_use > kHostCacheBytes;
    datapath.execute.load_store().prefetch(port, end);
    if (context.warps_are_cold) {
        prefetch_warps(datapath, issue, from, end, context);
    }
}

}  // namespace warpscope
