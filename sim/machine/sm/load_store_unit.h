// The load/store unit and the texture unit: in-order queues that feed the shared-memory banks and
// the SM's caches.
#pragma once

#include <array>
#include <vector>

#include "functional/coalescer.h"
#include "memory/l1_cache.h"
#include "memory/request_list.h"
#include "reports/warp.h"
#include "sm/prefetch_unit.h"
#include "sm/scheduler_view.h"
#include "support/pool.h"

namespace warpscope {

/// A memory instruction from its issue until all its requests are answered.
struct MemoryAccess {
    static constexpr std::uint32_t kNoCopy = ~0U;

    unsigned slot = 0;
    Pc pc = 0;
    Cycle issued = 0;
    Stall reason = Stall::GlobalMemory;  ///< What a warp that needs its result is waiting for.
    LaunchTag launch = 0;
    std::uint16_t address = 0;     ///< Of its instruction, as a Requester has it.
    std::uint32_t copy = kNoCopy;  ///< For cp.async, its number among the warp's groups.
    std::uint32_t unanswered = 0;
    std::uint32_t latency = 0;  ///< From a cache's answer to the use of the result.
    Cycle ready = 0;            ///< When its result can be used.
};

/// The record of the one access that an onlooker follows.
struct WatchedAccess {
    static constexpr std::uint32_t kNotQueued = ~0U;
    /// Stands for the line of a request that goes to shared memory.
    static constexpr Line kBanksLine = ~Line{0};

    AccessName name;
    std::uint32_t token = kNotQueued;
    std::uint32_t latency = 0;
    unsigned wavefronts = 0;
    unsigned conflicts = 0;
    std::vector<LineAccess> lines = {};
    Cycle ready = kNever;
    Packet::Kind kind = Packet::Kind::Load;  ///< Of its requests for lines.
};

class LoadStoreUnit {
public:
    /// `config` must outlive the unit and its copies.
    LoadStoreUnit(const GpuConfig& config, unsigned sm);

    /// For the L1's policies.
    void set_seed(std::uint64_t seed) {
        l1_.set_seed(seed);
        prefetch_unit_.set_seed(~seed);
    }
    /// Empties the caches. A unified L1 gives up ways for `shared_bytes` of shared memory.
    void begin_launch(Bytes shared_bytes);

    RequestQueue& requests() { return requests_; }
    const RequestQueue& requests() const { return requests_; }

    /// `unit` is one of the queued ones.
    bool is_full(Unit unit) const { return pipes_[index_of(unit)].instructions >= capacity_; }
    /// Returns the token of a new access, which the caller fills in and then has queued. It is made
    /// in place because the host is slow to copy what was just written piece by piece.
    std::uint32_t add_access() { return accesses_.add(); }
    MemoryAccess& access_of(std::uint32_t token) { return accesses_[token]; }
    void queue(Unit unit, std::uint32_t token, const Instruction& instruction,
               const Traffic& traffic);

    /// What the replies that arrive before `end` will need.
    void prefetch(const Port& port, Cycle end) const;
    void receive(const Packet& reply, Cycle now, LaunchCounters counters);

    /// Serves the head of each queue, then sends what the port allows.
    void tick(Cycle now, Port& port, LaunchCounters counters);

    /// For an SM that has nothing else to do before `end`: takes replies and ticks, from `from` on,
    /// for as long as that cannot concern the SM. Returns the cycle in which it stopped, of which
    /// it may have done a part. The SM goes on with that one, and first writes back.
    Cycle run_alone(Cycle from, Cycle end, Port& port, LaunchCounters counters);

    /// The next tick tries a refused request again. It does anyway once anything has been freed.
    void unblock() {
        due_ = blocked_ != 0 ? 0 : due_;
        blocked_ = 0;
    }

    /// After `tick`, so that loads have had the MSHRs first.
    bool has_prefetches() const { return prefetch_unit_.has_requests(); }
    void send_prefetches(const RemoteMemory& remote, LaunchCounters counters) {
        prefetch_unit_.send(l1_, requests_, remote, counters);
    }

    /// The first cycle in which `tick` would do anything. It may lie in the past.
    Cycle next_event(const Port& port) const { return std::min(due_, requests_.next_send(port)); }

    bool has_completed() const { return !completed_.empty(); }
    /// Visits the accesses that have been answered in full, and forgets them.
    template <class Visit>
    void take_completed(Visit visit) {
        for (const std::uint32_t token : completed_) {
            visit(accesses_[token]);
            accesses_.remove(token);
        }
        completed_.clear();
    }

    // For a scheduler of the whole SM.
    void serve_scheduler(bool reports_events, unsigned replay_capacity) {
        reports_events_ = reports_events;
        replay_capacity_ = replay_capacity;
    }
    /// Each with its load's PC. The SM empties the list.
    std::vector<std::pair<CacheEvent, Pc>>& events() { return events_; }
    bool has_unsent() const { return unsent_.mask != 0; }
    void allow_misses(WarpMask warps) { may_miss_ = warps; }
    void describe(SmStatus& status) const {
        status.unsent = unsent_.mask;
        status.replaying = replaying_.mask;
        status.queued_instructions = queued();
        status.free_mshrs = l1_.free_mshrs();
        status.free_miss_queue = requests_.room();
    }

    // For onlookers.
    const L1Cache& l1() const { return l1_; }
    unsigned queued() const { return pipes_[0].instructions; }
    /// The last cycle in which a load of the warp went on to the L2, or joined one that had.
    Cycle missed_at(unsigned slot) const { return missed_at_[slot]; }
    void watch(const AccessName& access) { watched_ = {access}; }
    const WatchedAccess& watched() const { return watched_; }
    /// The cache that looks up the watched access. Null if it goes past them all.
    const L1Cache* watched_cache() const;
    /// Adds the queue, and the warps that wait in the report's MSHRs.
    void describe(PipelineReport& report) const;
    void list_in_flight(RequestList& list, unsigned sm) const;
    std::size_t footprint() const;

    void archive(auto& keep) {
        keep(due_, blocked_, pipes_, requests_, l1_, constant_, texture_, accesses_, completed_,
             missed_at_, events_, replays_, unsent_, replaying_, may_miss_, prefetch_unit_);
    }

private:
    using Kind = Packet::Kind;

    /// How far down the queue the tags are prefetched.
    static constexpr std::uint32_t kLookAhead = 8;

    enum class Route : std::uint8_t {
        Load,        ///< Through the L1, with no scheduler or prefetcher to tell.
        Banks,       ///< Of shared memory.
        Cache,       ///< Any other access to a cache, or past it.
        Ideal,       ///< It hits, whatever the cache holds.
        Replayable,  ///< A load through the L1 that may be set aside.
    };

    struct Request {
        Line line = 0;
        std::uint32_t token = 0;  ///< Names the access.
        /// The words that a store writes in full, or the cycles that the banks take to answer.
        std::uint32_t detail = 0;
        SectorMask sectors = 0;
        std::uint8_t repeats = 0;
        std::uint16_t cycles = 1;  ///< For which it holds the queue. 0 if the next goes with it.
        Packet::Kind kind = Packet::Kind::Fill;
        LaunchTag launch = 0;
        Route route = Route::Cache;
        bool last = false;  ///< Of its instruction.
    };

    struct Pipe {
        Ring<Request> queue;
        Cycle free_at = 0;
        std::uint32_t instructions = 0;
        bool replayed = false;  ///< The first request has been counted as a replay.

        void archive(auto& keep) { keep(queue, free_at, instructions, replayed); }
    };

    /// A count for each warp.
    struct Tally {
        WarpMask mask = 0;  ///< Those above 0.
        std::array<std::uint16_t, kMaxWarpsPerSm> counts = {};

        void add(unsigned slot) {
            ++counts[slot];
            mask |= bit(slot);
        }
        void remove(unsigned slot) { mask &= --counts[slot] == 0 ? ~bit(slot) : mask; }
    };

    static std::size_t index_of(Unit unit) { return unit == Unit::Texture ? 1 : 0; }

    bool is_observed() const { return reports_events_ || prefetch_unit_.is_on(); }
    Packet::Kind kind_of(Unit unit, const Instruction& instruction, const Traffic& traffic,
                         bool is_local) const;
    unsigned add_banks(Pipe& pipe, std::uint32_t token, const Instruction& instruction,
                       const Traffic& traffic);
    unsigned add_lines(Unit unit, std::uint32_t token, const Instruction& instruction,
                       const Traffic& traffic);
    unsigned swap_cycles(unsigned rounds) const;
    void begin_watching(std::uint32_t token, Kind kind, const Traffic& traffic);
    void reroute(Unit unit, const Instruction& instruction, const Traffic& traffic);
    Packet packet_of(const Request& request, Cycle now) const;
    L1Cache& cache_for(Packet::Kind kind);
    void serve_others(Cycle now, Port& port, LaunchCounters counters);
    void send(Cycle now, Port& port);
    Cycle due_of(unsigned index) const;
    bool serve(unsigned index, Cycle now, Port& port, LaunchCounters counters);
    bool load(const Request& request, Cycle now, Port& port, CacheCounters& counters);
    bool access_cache(unsigned index, Cycle now, LaunchCounters counters);
    L1Cache::Outcome access(const Request& request, Cycle now, CacheCounters& counters);
    void ask_for(Packet& packet, const Request& request, SectorMask sectors, std::uint32_t mshr,
                 Cycle now) const;
    void note_outcome(const Request& request, L1Cache::Outcome outcome, Cycle now);
    void report(const Request& request, L1Cache::Outcome outcome, Cycle now,
                LaunchCounters counters);
    void note_eviction();
    bool set_aside(const Request& request);
    void answer(std::uint32_t token, Cycle ready);
    void complete(std::uint32_t token);

    Cycle due_ = kNever;  ///< When a queue can next be served.
    /// A bit for each pipe whose first request was refused, with nothing freed since.
    unsigned blocked_ = 0;
    std::uint32_t capacity_;
    std::vector<std::uint32_t> completed_;
    RequestQueue requests_;
    std::array<Pipe, 2> pipes_;
    Pool<MemoryAccess> accesses_;
    const GpuConfig* config_;
    unsigned least_cycles_;  ///< For which an instruction holds its queue.
    bool is_cold_;           ///< In the host's cache, after the other SMs' turns.
    bool reports_events_ = false;
    unsigned replay_capacity_ = 0;
    std::vector<std::pair<CacheEvent, Pc>> events_;
    WatchedAccess watched_;
    L1Cache l1_;
    PrefetchUnit prefetch_unit_;
    Tally unsent_;  ///< Requests that could yet be set aside, or have been.
    std::array<Cycle, kMaxWarpsPerSm> missed_at_;
    L1Cache constant_;
    L1Cache texture_;
    Ring<Request> replays_;
    Tally replaying_;
    WarpMask may_miss_ = ~WarpMask{0};
};

}  // namespace warpscope
