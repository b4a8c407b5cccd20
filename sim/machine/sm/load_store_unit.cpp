#include "sm/load_store_unit.h"

#include <algorithm>
#include <span>

#include "sm/load_store_queueing.h"
#include "sm/load_store_service.h"

namespace warpscope {
namespace {

/// A GPU whose L1s add up to more has more state than the host's cache holds.
constexpr Bytes kMostWarmL1Bytes = Bytes{1} << 20;

/// The smaller caches have as many MSHRs as the L1.
L1Config like_l1(const L1Config& l1, std::uint32_t size_bytes, std::uint32_t ways, bool sectored) {
    return {.size_bytes = size_bytes,
            .ways = ways,
            .mshrs = l1.mshrs,
            .mshr_merges = l1.mshr_merges,
            .sectored = sectored};
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(const GpuConfig& config, unsigned sm)
    : capacity_(config.load_store.queue_instructions),
      requests_(config, sm),
      config_(&config),
      least_cycles_(kWarpSize / config.sm.simd_width),
      is_cold_(Bytes{config.sm.count} * config.l1.size_bytes > kMostWarmL1Bytes),
      l1_(config, config.l1, sm),
      prefetch_unit_(config, sm),
      constant_(config, like_l1(config.l1, config.constant.size_bytes, config.constant.ways, false),
                sm),
      texture_(config, like_l1(config.l1, config.texture.size_bytes, config.texture.ways, true),
               sm) {
    missed_at_.fill(kNever);
}

void LoadStoreUnit::begin_launch(Bytes shared_bytes) {
    l1_.reset(CarveOut(*config_, shared_bytes).l1_ways);
    constant_.reset();
    texture_.reset();
    prefetch_unit_.restart();
}

/// Each round of a compare-and-swap loop is two accesses, and the branch that tests them.
unsigned LoadStoreUnit::swap_cycles(unsigned rounds) const {
    const GpuConfig& config = *config_;
    return (2 * rounds - 1) * config.shared.latency_cycles +
           rounds * (config.unit.guard_cycles + config.unit.branch.latency_cycles);
}

void LoadStoreUnit::begin_watching(std::uint32_t token, Kind kind, const Traffic& traffic) {
    watched_ = {watched_.name,
                token,
                accesses_[token].latency,
                traffic.wavefronts,
                traffic.conflicts,
                {traffic.lines.begin(), traffic.lines.begin() + traffic.line_count}};
    watched_.kind = kind;
}

/// Sees to the exceptions among the lines just queued.
void LoadStoreUnit::reroute(Unit unit, const Instruction& instruction, const Traffic& traffic) {
    Ring<Request>& queue = pipes_[index_of(unit)].queue;
    for (std::uint32_t i = queue.size() - traffic.line_count; i < queue.size(); ++i) {
        Request& request = queue[i];
        request.kind = kind_of(unit, instruction, traffic, request.line >= kFirstLocalLine);
        if (config_->l1.ideal && request.kind != Kind::Atomic && !traffic.ordered) {
            request.route = Route::Ideal;
        } else if (replay_capacity_ != 0 && request.kind == Kind::Fill && unit != Unit::Texture) {
            request.route = Route::Replayable;
            unsent_.add(accesses_[request.token].slot);
            due_ = 0;
        }
    }
}

void LoadStoreUnit::note_eviction() {
    if (const TagArray::Way way = l1_.take_evicted(); !way.is_vacant()) {
        events_.emplace_back(CacheEvent{CacheEvent::Kind::Eviction, way.line, way.owner}, 0);
    }
}

/// Tells the scheduler and the prefetcher what a request has met.
void LoadStoreUnit::report(const Request& request, L1Cache::Outcome outcome, Cycle now,
                           LaunchCounters counters) {
    using enum CacheEvent::Kind;
    const MemoryAccess& access = accesses_[request.token];
    const bool is_fill = request.kind == Kind::Fill;
    const bool hit = outcome == L1Cache::Outcome::Hit;
    if (outcome == L1Cache::Outcome::Refused) {
        if (is_fill && l1_.is_jammed(request.line)) {
            events_.emplace_back(CacheEvent{Jam, request.line, access.slot, access.slot},
                                 access.pc);
        }
        return;
    }
    if (reports_events_) {
        note_eviction();
        if (is_fill) {
            const unsigned owner =
                hit ? l1_.last_owner() : accesses_[l1_.first_waiter(request.line)].slot;
            events_.emplace_back(CacheEvent{hit ? Hit : (l1_.merged() ? Merge : Miss), request.line,
                                            owner, access.slot},
                                 access.pc);
        }
    }
    if (prefetch_unit_.is_on() && is_fill) {
        prefetch_unit_.note_load(packet_of(request, now), hit, l1_, counters[request.launch]);
    }
}

L1Cache::Outcome LoadStoreUnit::access(const Request& request, Cycle now, CacheCounters& counters) {
    if (request.kind >= Kind::Load) {
        return l1_.pass_on(packet_of(request, now), requests_, counters);
    }
    const bool may_replay = request.route == Route::Replayable;
    const unsigned slot = accesses_[request.token].slot;
    if (may_replay && (may_miss_ & bit(slot)) == 0 && !l1_.holds(request.line, request.sectors)) {
        return L1Cache::Outcome::Refused;
    }
    const L1Cache::Outcome outcome =
        cache_for(request.kind)
            .load(
                request.line, request.sectors, request.token, requests_, counters,
                [&] { return packet_of(request, now); },
                [&](SectorMask sectors, std::uint32_t mshr) {
                    ask_for(requests_.push_awaited(), request, sectors, mshr, now);
                });
    if (may_replay && outcome != L1Cache::Outcome::Refused) {
        unsent_.remove(slot);
    }
    return outcome;
}

/// Any other request for a line. Returns false if it must stay where it is.
[[gnu::flatten]] bool LoadStoreUnit::access_cache(unsigned index, Cycle now,
                                                  LaunchCounters counters) {
    Pipe& pipe = pipes_[index];
    const Request& request = pipe.queue.front();
    Counters& launch = counters[request.launch];
    CacheCounters& of_pipe = index == 0 ? launch.l1 : launch.texture;
    CacheCounters& own = request.kind == Kind::Constant ? launch.constant : of_pipe;
    if (request.route == Route::Ideal) {
        own.hits += request.kind == Kind::Store ? 0 : 1;
        answer(request.token, now + accesses_[request.token].latency);
        return true;
    }
    const L1Cache::Outcome outcome = access(request, now, own);
    if (outcome != L1Cache::Outcome::Refused) {
        pipe.replayed = false;
        if (is_observed()) {
            report(request, outcome, now, counters);
        }
        note_outcome(request, outcome, now);
        return true;
    }
    own.replays += pipe.replayed ? 0 : 1;
    if (reports_events_ && !pipe.replayed) {
        report(request, outcome, now, counters);
    }
    pipe.replayed = !(request.route == Route::Replayable && set_aside(request));
    return !pipe.replayed;
}

/// The texture unit's queue, and the requests that were set aside.
void LoadStoreUnit::serve_others(Cycle now, Port& port, LaunchCounters counters) {
    while (due_of(1) <= now && serve(1, now, port, counters)) {
    }
    if (!replays_.empty() && pipes_[0].free_at <= now) {
        const Request request = replays_.front();
        replays_.pop();
        const L1Cache::Outcome outcome = access(request, now, counters[request.launch].l1);
        if (outcome == L1Cache::Outcome::Refused) {
            replays_.push(request);
        } else {
            replaying_.remove(accesses_[request.token].slot);
            report(request, outcome, now, counters);
            note_outcome(request, outcome, now);
        }
    }
    due_ = has_unsent() ? 0 : std::min(due_of(0), due_of(1));
}

/// Cache access re-execution (Sethia, Jamshidi and Mahlke, HPCA 2015): a load's request that may
/// not miss, or cannot, steps aside into a queue, so that those behind it can hit.
bool LoadStoreUnit::set_aside(const Request& request) {
    if (replays_.size() >= replay_capacity_) {
        return false;
    }
    replays_.push(request);
    replaying_.add(accesses_[request.token].slot);
    return true;
}

void LoadStoreUnit::prefetch(const Port& port, Cycle end) const {
    if (!is_cold_) {
        return;
    }
    port.for_each_arrival(end, ~0U, [this](const Packet& reply) {
        if (reply.kind == Kind::Fill) {
            l1_.prefetch_fill(reply);
        }
        if (!reply.in_background()) {
            warpscope::prefetch(&accesses_[reply.token]);
        }
    });
    const Ring<Request>& queue = pipes_[0].queue;
    for (std::uint32_t i = 0; i < std::min(queue.size(), kLookAhead); ++i) {
        l1_.prefetch_load(queue[i].line);
    }
}

const L1Cache* LoadStoreUnit::watched_cache() const {
    switch (watched_.kind) {
        case Kind::Fill: return &l1_;
        case Kind::Constant: return &constant_;
        case Kind::Texture: return &texture_;
        default: return nullptr;
    }
}

void LoadStoreUnit::describe(PipelineReport& report) const {
    pipes_[0].queue.for_each([&](const Request& request) {
        if (request.last) {
            const MemoryAccess& access = accesses_[request.token];
            report.queue.push_back({access.slot, access.pc, access.issued});
        }
    });
    for (const MshrReport& entry : report.mshrs) {
        WarpMask& warps = report.mshr_warps.emplace_back();
        for (const std::uint32_t token : l1_.waiters(entry.line)) {
            warps |= bit(accesses_[token].slot);
        }
    }
}

void LoadStoreUnit::list_in_flight(RequestList& list, unsigned sm) const {
    const auto add_queued = [&](const Request& request) {
        list.add(Hop::LoadStoreQueue, packet_of(request, 0), sm);
    };
    for (const Pipe& pipe : pipes_) {
        pipe.queue.for_each(add_queued);
    }
    replays_.for_each(add_queued);
    requests_.list_in_flight(list);
    for (const L1Cache* cache : {&l1_, &constant_, &texture_}) {
        cache->list_in_flight(list, sm);
    }
}

std::size_t LoadStoreUnit::footprint() const {
    return l1_.footprint() + constant_.footprint() + texture_.footprint() + requests_.footprint() +
           pipes_[0].queue.footprint() + pipes_[1].queue.footprint() + accesses_.footprint() +
           prefetch_unit_.footprint();
}

}  // namespace warpscope
