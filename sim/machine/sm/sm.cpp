#include "sm/sm.h"

#include <algorithm>

#include "sm/write_back.h"
#include "support/host_vectors.h"
#include "support/random.h"

namespace warpscope {
namespace {

constexpr Cycle kLeastCyclesToPrefetch = 16;
/// The state of more SMs than this does not stay in the host's cache from one turn to the next.
constexpr std::size_t kMostWarmSms = 16;
/// Up to this much, the registers in use stay near enough that asking the host for them costs more.
constexpr Bytes kMostWarmRegisterBytes = Bytes{5} << 20;

}  // namespace

Sm::Sm(const GpuConfig& config, unsigned index, const PolicyInfo& scheduler, std::uint64_t seed,
       bool check, std::string_view scheduler_argument)
    : config_(&config),
      datapath_(config, index, check),
      issue_(config, {config, scheduler, scheduler_argument, Random(seed).next() + index}, check),
      out_of_order_(config) {
    datapath_.execute.load_store().set_seed(Random(~seed).next() + index);
}

WarpMask Sm::start_block(const SmLaunch& launch, std::uint64_t index, Cycle now,
                         Counters& counters) {
    if (blocks().find(launch.tag) == nullptr) {
        ExecuteStage& execute = datapath_.execute;
        execute.load_store().begin_launch(blocks().shared_bytes_with(launch));
        if (resident() == 0) {
            issue_.schedulers().restart(execute.load_store());
            execute.units().set_in_use(0);
        }
    }
    issue_.note_block(*launch.decoded);
    const WarpMask slots = datapath_.start_block(launch, index, now, counters);
    for (const unsigned slot : SetBits(slots)) {
        issue_.schedulers().start_warp(slot, datapath_.warps[slot].scheduler);
    }
    return slots;
}

/// Of the warps, only those that may move in this turn.
inline void Sm::prefetch_turn(Cycle end, const Port& port, SmContext& context) const {
    WarpMask moving = 0;
    if (context.sms_in_use > kMostWarmSms) {
        moving = datapath_.ready.all() | datapath_.fetch.wanting() | issue_.wake_up().wheel().all();
        port.for_each_arrival(end, ~0U, [&](const Packet& reply) { moving |= bit(reply.slot); });
        moving &= resident();
    }
    for (const unsigned slot : SetBits(moving)) {
        datapath_.prefetch_records(slot);
    }
    load_store().prefetch(port, end);  // Meanwhile the records come.
    for (const unsigned slot : SetBits(moving)) {
        datapath_.prefetch_state(slot, context);
    }
    context.warps_are_cold =
        datapath_.warps.register_bytes() * context.sms_in_use > kMostWarmRegisterBytes;
}

void Sm::advance(Cycle from, Cycle end, Port& port, SmContext& context, bool tick_everything) {
    datapath_.warps.link(context);
    try {
        if (std::exchange(has_mail_, false)) {
            datapath_.background.look_at_mail(from);
        }
        if (out_of_order_.is_enabled()) {
            return advance_out_of_order(from, end, port, context);
        }
        if (issue_.schedulers().serve_whole_sm()) {
            issue_.schedulers().note_blocks_waiting(context.blocks_waiting);
        }
        if (kCanPrefetch && end - from >= kLeastCyclesToPrefetch) {
            prefetch_turn(end, port, context);
        }
        on_best_instructions([=, this, &port, &context] {
            for (Cycle now = from;; ++now) {
                now = tick_everything ? now : next_event(now, end, port, context);
                if (now >= end) {
                    return issue_.catch_up(datapath_, context);
                }
                context.now = now;
                tick(now, port, context, tick_everything);
            }
        });
    } catch (const KernelFault& stopped) {
        issue_.catch_up(datapath_, context);
        fault_ = stopped.fault();
        fault_->cycle = context.now;
    }
}

/// Meanwhile the load/store unit does what it can alone.
WARPSCOPE_INLINE Cycle Sm::next_event(Cycle from, Cycle end, Port& port, SmContext& context) {
    const Cycle next_wake = issue_.wake_up().wheel().next_wake(from);
    if (datapath_.fetch.wanting() != 0 || next_wake == from) {
        return from;
    }
    const Cycle next_issue = datapath_.ready.next_chance(datapath_.execute.units(), from);
    if (next_issue == from) {
        return from;
    }
    const Cycle own =
        std::max(from, std::min({next_wake, next_issue, datapath_.background.next_event(), end}));
    if (std::max(from, std::min(port.next_arrival(), load_store().next_event(port))) >= own) {
        return own;
    }
    return datapath_.execute.load_store().run_alone(from, own, port, context.launches);
}

/// Fetch comes last, so that what is fetched in one cycle issues in the next at the earliest.
WARPSCOPE_INLINE void Sm::tick(Cycle now, Port& port, SmContext& context, bool tick_everything) {
    if (tick_everything) {
        datapath_.execute.load_store().unblock();
    }
    const bool receives = port.next_arrival() <= now || load_store().has_completed();
    if (receives) {
        receive(port, context);
        write_back(datapath_, issue_, context);
    }
    issue_.tick(datapath_, now, context);
    if (datapath_.background.next_event() <= now) [[unlikely]] {
        datapath_.background.tick(datapath_, issue_.wake_up(), context);
    }
    if (receives || load_store().next_event(port) <= now || tick_everything) {
        execute(port, context);
        write_back(datapath_, issue_, context);
    }
    fetch(now, context);
}

/// Takes the replies that have crossed the interconnect.
void Sm::receive(Port& port, SmContext& context) {
    LoadStoreUnit& load_store = datapath_.execute.load_store();
    while (port.next_arrival() <= context.now) {
        const Packet reply = port.take();
        if (!reply.in_background()) {
            load_store.receive(reply, context.now, context.launches);
            continue;
        }
        load_store.requests().note_background_reply();
        blocks().note_background_reply(reply.launch, context.now + 1);
        if (reply.kind == Packet::Kind::Code) {
            for (const unsigned slot : SetBits(datapath_.fetch.fill(reply.line, datapath_.warps))) {
                issue_.wake_up().check_scoreboard(slot, datapath_, context.now, context);
            }
        } else if (reply.is_bulk) {
            datapath_.background.receive(reply, datapath_, issue_.wake_up(), context.now);
        } else if (reply.is_prefetch()) {
            load_store.receive(reply, context.now, context.launches);
        }
    }
}

/// A scheduler of the whole SM may steer the L1's misses, and hears of what they meet.
inline void Sm::execute(Port& port, SmContext& context) {
    LoadStoreUnit& load_store = datapath_.execute.load_store();
    if (load_store.has_unsent()) [[unlikely]] {
        load_store.allow_misses(issue_.may_miss(datapath_, context.now));
    }
    datapath_.execute.tick(port, context);
    if (!load_store.events().empty()) [[unlikely]] {
        issue_.schedulers().take_cache_events(datapath_);
    }
}

/// For one warp of each scheduler. Their order decides whose miss asks for a line.
WARPSCOPE_INLINE void Sm::fetch(Cycle now, SmContext& context) {
    WarpSlots& warps = datapath_.warps;
    FetchUnit& fetch = datapath_.fetch;
    RequestQueue& memory = datapath_.execute.load_store().requests();
    WarpMask wanting = fetch.wanting();
    for (unsigned scheduler = 0; wanting != 0; ++scheduler) {
        const WarpMask candidates = wanting & warps.of_scheduler(scheduler);
        wanting &= ~candidates;
        if (candidates != 0 && fetch.fetch(scheduler, candidates, warps, memory, now, context)) {
            issue_.wake_up().check_scoreboard(fetch.last_attempt(scheduler).slot, datapath_, now,
                                              context);
        }
    }
}

void Sm::advance_out_of_order(Cycle from, Cycle end, Port& port, SmContext& context) {
    for (context.now = from; context.now < end && is_busy(); ++context.now) {
        receive(port, context);
        if (out_of_order_.tick(datapath_, port, context)) {
            issue_.retire(OutOfOrderCore::kSlot, datapath_.warps, context);
        }
    }
}

void Sm::archive(Archive& keep, std::span<const SmLaunch> running) {
    datapath_.archive(keep, running);
    issue_.archive(keep, datapath_);
    keep(out_of_order_, has_mail_);
}

}  // namespace warpscope
