#include "sm/load_store_unit.h"

#include <algorithm>
#include <span>

#include "support/host_vectors.h"

namespace warpscope {
namespace {

using Kind = Packet::Kind;

/// How far down the queue the tags are prefetched.
constexpr std::uint32_t kLookAhead = 8;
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

/// Each round of a compare-and-swap loop is two accesses, and the branch that tests them.
unsigned swap_cycles(const GpuConfig& config, unsigned rounds) {
    return (2 * rounds - 1) * config.shared.latency_cycles +
           rounds * (config.unit.guard_cycles + config.unit.branch.latency_cycles);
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

inline Kind LoadStoreUnit::kind_of(Unit unit, const Instruction& instruction,
                                   const Traffic& traffic, bool is_local) const {
    if (instruction.opcode == Opcode::Store || instruction.opcode == Opcode::Atomic) {
        return instruction.opcode == Opcode::Store ? Kind::Store : Kind::Atomic;
    }
    if (traffic.path == Traffic::Path::Constant) {
        return Kind::Constant;
    }
    if (instruction.bypass_l1 || traffic.ordered) {
        return Kind::Load;
    }
    if (unit == Unit::Texture) {
        return config_->texture.size_bytes != 0 ? Kind::Texture : Kind::Fill;
    }
    const L1Config& l1 = config_->l1;
    const bool cached = l1.caches_global_loads || instruction.read_only || is_local;
    return cached && l1.size_bytes != 0 ? Kind::Fill : Kind::Load;
}

/// Returns the cycles for which it holds the queue.
inline unsigned LoadStoreUnit::add_banks(Pipe& pipe, std::uint32_t token,
                                         const Instruction& instruction, const Traffic& traffic) {
    const GpuConfig& config = *config_;
    // NVIDIA gives every GPU 32 shuffles a cycle, whatever its rate of loads.
    const bool shuffles = instruction.opcode == Opcode::Shfl;
    unsigned in_banks = traffic.wavefronts * (shuffles ? 1 : config.shared.wavefront_cycles);
    unsigned round_trip = 0;
    if (traffic.remote_bytes != 0) [[unlikely]] {
        in_banks += (traffic.remote_bytes - 1) / config.cluster.bytes_per_cycle;
        round_trip =
            2 * std::max(config.cluster.latency_cycles, config.interconnect.latency_cycles);
    }
    if (traffic.wavefronts > 0) {
        const unsigned retries = instruction.swaps ? swap_cycles(config, traffic.rounds) : 0;
        pipe.queue.push() = {.line = WatchedAccess::kBanksLine,
                             .token = token,
                             .detail = in_banks + retries +
                                       (instruction.opcode == Opcode::Mbarrier ? 0 : round_trip),
                             .cycles = static_cast<std::uint16_t>(in_banks),
                             .route = Route::Banks};
    }
    return in_banks;
}

/// Returns the cycles for which they hold the queue.
inline unsigned LoadStoreUnit::add_lines(Unit unit, std::uint32_t token,
                                         const Instruction& instruction, const Traffic& traffic) {
    Ring<Request>& queue = pipes_[index_of(unit)].queue;
    const LaunchTag launch = accesses_[token].launch;
    const Kind kind = kind_of(unit, instruction, traffic, false);
    const Route route = kind == Kind::Fill && !is_observed() ? Route::Load : Route::Cache;
    // Stores and atomics carry data, and go one line at a time.
    const bool loads =
        instruction.opcode == Opcode::Load || instruction.opcode == Opcode::CopyAsync;
    const unsigned together =
        loads && traffic.path != Traffic::Path::Constant ? config_->l1.lines_per_cycle : 1;
    unsigned cycles = 0;
    unsigned left = together;
    for (const LineAccess& line : std::span(traffic.lines).first(traffic.line_count)) {
        const bool ends_cycle = --left == 0;
        left = ends_cycle ? together : left;
        cycles += ends_cycle ? 1 : 0;
        queue.push() = {line.line,  token, line.words, line.sectors, line.repeats,
                        ends_cycle, kind,  launch,     route};
    }
    queue.back().cycles = 1;
    if (kind == Kind::Load || config_->l1.ideal || replay_capacity_ != 0) {
        reroute(unit, instruction, traffic);
    }
    return cycles + (left != together ? 1 : 0);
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

void LoadStoreUnit::queue(Unit unit, std::uint32_t token, const Instruction& instruction,
                          const Traffic& traffic) {
    const GpuConfig& config = *config_;
    const bool textured = unit == Unit::Texture;
    const bool constant = traffic.path == Traffic::Path::Constant;
    Pipe& pipe = pipes_[index_of(unit)];
    due_ = pipe.queue.empty() ? std::min(due_, pipe.free_at) : due_;
    const unsigned in_banks = add_banks(pipe, token, instruction, traffic);
    const unsigned cycles =
        traffic.line_count == 0 ? 0 : add_lines(unit, token, instruction, traffic);

    const unsigned passes =
        textured ? divide_up(kWarpSize, config.texture.lanes_per_cycle) : traffic.l1_passes;
    const unsigned data_cycles = std::max(cycles, passes);
    const unsigned interval =
        constant || instruction.opcode == Opcode::Shfl ? 1 : config.load_store.interval_cycles;
    const unsigned held = std::max(data_cycles + in_banks, std::max(least_cycles_, interval));
    Request& last = pipe.queue.back();
    last.cycles += static_cast<std::uint16_t>(held - cycles - in_banks);
    last.last = true;
    ++pipe.instructions;

    const std::uint32_t uncached =
        textured ? config.texture.latency_cycles : config.l1.latency_cycles;
    MemoryAccess& queued = accesses_[token];
    queued.latency = (constant ? config.constant.latency_cycles : uncached) + data_cycles - cycles;
    queued.unanswered = traffic.line_count + (traffic.wavefronts > 0 ? 1 : 0);
    if (watched_.name == AccessName{queued.slot, queued.pc, queued.issued}) [[unlikely]] {
        watched_ = {
            watched_.name,     token,
            queued.latency,    traffic.wavefronts,
            traffic.conflicts, {traffic.lines.begin(), traffic.lines.begin() + traffic.line_count}};
        watched_.kind = last.kind;
    }
}

inline Packet LoadStoreUnit::packet_of(const Request& request, Cycle now) const {
    const MemoryAccess& access = accesses_[request.token];
    return {.time = now,
            .line = request.line,
            .token = request.token,
            .words = request.detail,
            .kind = request.kind,
            .sectors = request.sectors,
            .repeats = request.repeats,
            .launch = request.launch,
            .slot = static_cast<std::uint8_t>(access.slot),
            .pc = access.address};
}

inline L1Cache& LoadStoreUnit::cache_for(Kind kind) {
    if (kind == Kind::Fill) [[likely]] {
        return l1_;
    }
    return kind == Kind::Constant ? constant_ : texture_;
}

inline void LoadStoreUnit::answer(std::uint32_t token, Cycle ready) {
    MemoryAccess& access = accesses_[token];
    access.ready = std::max(access.ready, ready);
    if (--access.unanswered == 0) {
        complete(token);
    }
}

void LoadStoreUnit::complete(std::uint32_t token) {
    const MemoryAccess& access = accesses_[token];
    if (token == watched_.token && watched_.ready == kNever) {
        watched_.ready = access.ready;
    }
    completed_.push_back(token);
}

[[gnu::noinline]] void LoadStoreUnit::note_eviction() {
    if (const TagArray::Way way = l1_.take_evicted(); !way.is_vacant()) {
        events_.emplace_back(CacheEvent{CacheEvent::Kind::Eviction, way.line, way.owner}, 0);
    }
}

/// Tells the scheduler and the prefetcher what a request has met.
[[gnu::noinline]] void LoadStoreUnit::report(const Request& request, L1Cache::Outcome outcome,
                                             Cycle now, LaunchCounters counters) {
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

inline void LoadStoreUnit::note_outcome(const Request& request, L1Cache::Outcome outcome,
                                        Cycle now) {
    // One queue's progress can bring in the line, or join the miss, that the other waits on.
    blocked_ = 0;
    const MemoryAccess& access = accesses_[request.token];
    if (outcome == L1Cache::Outcome::Hit) {
        answer(request.token, now + access.latency);
    } else if (request.kind <= Kind::Load) {
        missed_at_[access.slot] = now;
    }
}

/// Fills in the packet of a miss.
inline void LoadStoreUnit::ask_for(Packet& packet, const Request& request, SectorMask sectors,
                                   std::uint32_t mshr, Cycle now) const {
    packet = packet_of(request, now);
    packet.sectors = sectors;
    packet.words = mshr;
    requests_.address(packet);
}

/// The usual request. Returns false if it must stay where it is.
inline bool LoadStoreUnit::load(const Request& request, Cycle now, Port& port,
                                CacheCounters& counters) {
    const auto fetch = [&](SectorMask sectors, std::uint32_t mshr) {
        // If nothing can join the miss queue behind it in this cycle, it goes straight out.
        const bool goes_out = request.cycles != 0 && requests_.empty() &&
                              port.next_departure() <= now && pipes_[1].queue.empty();
        ask_for(goes_out ? port.depart(0, 0, now) : requests_.push_awaited(), request, sectors,
                mshr, now);
    };
    const L1Cache::Outcome outcome = l1_.load(
        request.line, request.sectors, request.token, requests_, counters,
        [&] { return packet_of(request, now); }, fetch);
    if (outcome == L1Cache::Outcome::Refused) {
        counters.replays += std::exchange(pipes_[0].replayed, true) ? 0 : 1;
        return false;
    }
    pipes_[0].replayed = false;
    note_outcome(request, outcome, now);
    return true;
}

[[gnu::noinline]] L1Cache::Outcome LoadStoreUnit::access(const Request& request, Cycle now,
                                                         CacheCounters& counters) {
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
[[gnu::noinline]] bool LoadStoreUnit::access_cache(unsigned index, Cycle now,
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

inline bool LoadStoreUnit::serve(unsigned index, Cycle now, Port& port, LaunchCounters counters) {
    Pipe& pipe = pipes_[index];
    const Request& request = pipe.queue.front();
    bool is_served = true;
    if (index == 0 && request.route == Route::Load) {
        is_served = load(request, now, port, counters[request.launch].l1);
    } else if (request.route == Route::Banks) {
        answer(request.token, now + request.detail - 1 + config_->shared.latency_cycles);
    } else {
        is_served = access_cache(index, now, counters);
    }
    if (!is_served) {
        blocked_ |= 1U << index;
        return false;
    }
    pipe.free_at = now + request.cycles;
    pipe.instructions -= request.last ? 1 : 0;
    pipe.queue.pop();
    if (kCanPrefetch && is_cold_ && pipe.queue.size() >= kLookAhead) {
        l1_.prefetch_load(pipe.queue[kLookAhead - 1].line);
    }
    return true;
}

inline Cycle LoadStoreUnit::due_of(unsigned index) const {
    const Pipe& pipe = pipes_[index];
    return pipe.queue.empty() || (blocked_ >> index & 1) != 0 ? kNever : pipe.free_at;
}

inline void LoadStoreUnit::send(Cycle now, Port& port) {
    while (requests_.next_send(port) <= now) {
        if (requests_.is_full()) {
            unblock();
        }
        requests_.send(port, now);
    }
}

/// While a request could be set aside, the scheduler may change its mind in any cycle.
[[gnu::flatten]] void LoadStoreUnit::work(Cycle now, Port& port, LaunchCounters counters) {
    if (due_ <= now) {
        blocked_ = has_unsent() ? 0 : blocked_;
        while (due_of(0) <= now && serve(0, now, port, counters)) {
        }
        due_ = due_of(0);
        if (!pipes_[1].queue.empty() || has_unsent()) [[unlikely]] {
            serve_others(now, port, counters);
        }
    }
    send(now, port);
}

/// The texture unit's queue, and the requests that were set aside.
[[gnu::noinline]] void LoadStoreUnit::serve_others(Cycle now, Port& port, LaunchCounters counters) {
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

[[gnu::flatten]] void LoadStoreUnit::receive(const Packet& reply, Cycle now,
                                             LaunchCounters counters) {
    const auto serve_waiter = [&](std::uint32_t token) {
        answer(token, now + accesses_[token].latency);
    };
    if (reply.kind < Kind::Code) {
        cache_for(reply.kind).fill(reply, now, requests_, counters[reply.launch], serve_waiter);
        if (reports_events_) [[unlikely]] {
            note_eviction();
        }
        unblock();
    } else {
        serve_waiter(reply.token);
    }
}

/// Of the queue's requests, only an instruction's last can complete it or make room for another.
Cycle LoadStoreUnit::run_alone(Cycle from, Cycle end, Port& port, LaunchCounters counters) {
    if (is_observed() || replay_capacity_ != 0 || !pipes_[1].queue.empty()) {
        return std::min(std::max(from, std::min(port.next_arrival(), next_event(port))), end);
    }
    return on_best_instructions([=, this, &port] {
        for (Cycle now = from;; ++now) {
            now = std::max(now, std::min(port.next_arrival(), next_event(port)));
            if (now >= end) {
                return end;
            }
            while (port.next_arrival() <= now) {
                if (port.peek().in_background()) {
                    return now;
                }
                receive(port.take(), now, counters);
            }
            if (!completed_.empty()) {
                return now;
            }
            for (; due_ <= now; due_ = due_of(0)) {
                if (pipes_[0].queue.front().last) {
                    return now;
                }
                serve(0, now, port, counters);
            }
            send(now, port);
        }
    });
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
