// A cache within an SM: the L1, the constant cache or the texture cache. It takes a line in when
// the data arrives.
#pragma once

#include "memory/cache_tags.h"
#include "memory/mshr_table.h"
#include "memory/request_list.h"
#include "memory/request_queue.h"

namespace warpscope {

/// How a unified L1 is divided while an SM's blocks use `shared_bytes` of shared memory.
struct CarveOut {
    CarveOut(const GpuConfig& config, Bytes shared_in_use);

    Bytes shared_bytes = 0;  ///< 0 unless the L1 is unified.
    std::uint32_t l1_ways;
    Bytes l1_bytes;
};

class L1Cache {
public:
    enum class Outcome : std::uint8_t {
        Hit,
        Sent,     ///< A reply will name the request's token.
        Refused,  ///< No MSHR or no room in the queue. Nothing changed, and it must be replayed.
    };

    /// `gpu` must outlive the cache and its copies.
    L1Cache(const GpuConfig& gpu, const L1Config& config, unsigned sm)
        : mshrs_(config.mshrs, config.mshr_merges),
          sm_(sm),
          config_(config),
          gpu_(&gpu),
          replacement_(&find_policy(PolicyKind::Replacement, config.replacement)) {}

    void set_seed(std::uint64_t seed) { seed_ = seed; }
    /// Empties the cache, and leaves it `ways` of its ways.
    void reset(std::uint32_t ways);
    void reset() { reset(config_.ways); }

    /// For a kind of load that the cache serves. `packet` makes its request, if a policy asks.
    /// A miss calls `fetch` with the sectors to ask for and the MSHR's handle, unless it merges.
    template <class MakePacket, class Fetch>
    Outcome load(Line line, SectorMask sectors, std::uint32_t token, const RequestQueue& queue,
                 CacheCounters& counters, MakePacket packet, Fetch fetch);
    /// For stores, atomics, and loads that bypass the cache.
    Outcome pass_on(const Packet& request, RequestQueue& queue, CacheCounters& counters);

    /// Asks for sectors ahead of any load. Returns false if the line is here or on its way, or if
    /// there is no MSHR or no room in the queue.
    bool fetch_ahead(Packet request, RequestQueue& queue);

    /// Calls `serve` with the token of each load that the reply completes.
    template <class Serve>
    void fill(const Packet& reply, Cycle now, RequestQueue& queue, Counters& counters,
              Serve serve) {
        if (tags_.declines(reply.line, reply, sm_)) [[unlikely]] {
            ++counters.declined_l1_fills;
        } else {
            allocate(reply, now, queue, counters.l1).valid |= reply.sectors;
        }
        mshrs_.fill(*mshrs_.find(reply.line, reply.words), reply.sectors, serve);
    }

    void prefetch_load(Line line) const {
        tags_.prefetch(line);
        mshrs_.prefetch(line);
    }
    void prefetch_fill(const Packet& reply) const {
        tags_.prefetch(reply.line);
        mshrs_.prefetch(reply.line, reply.words);
    }

    bool holds(Line line, SectorMask sectors) {
        const TagArray::Way* way = tags_.find(line);
        return way != nullptr && (sectors & ~way->valid) == 0;
    }
    bool has_or_awaits(Line line) {
        return tags_.find(line) != nullptr || mshrs_.find(line) != nullptr;
    }
    bool is_jammed(Line line) {
        const auto* entry = mshrs_.find(line);
        return entry != nullptr && !mshrs_.has_room(entry);
    }
    /// For a scheduler: the owner of the last hit, and the last line evicted since it asked.
    unsigned last_owner() const { return last_owner_; }
    TagArray::Way take_evicted() { return std::exchange(evicted_, {}); }
    /// Whether the last miss joined another.
    bool merged() const { return merged_; }
    /// The token of the oldest load that waits for the line.
    std::uint32_t first_waiter(Line line) const { return mshrs_.first_waiter(line); }
    std::uint32_t lines() const { return tags_.capacity(); }
    std::uint32_t free_mshrs() const { return config_.mshrs - mshrs_.size(); }

    CacheReport report() const;
    unsigned set_of(Line line) const { return tags_.set_number(line); }
    /// The tokens in the line's MSHR.
    std::vector<std::uint32_t> waiters(Line line) const;
    void list_in_flight(RequestList& list, unsigned sm) const;
    std::size_t footprint() const { return tags_.footprint() + mshrs_.footprint(); }

    void archive(Archive& keep);

private:
    static constexpr Line kNoLine = TagArray::Way{}.line;

    TagArray::Way& allocate(const Packet& cause, Cycle now, RequestQueue& queue,
                            CacheCounters& counters) {
        evicted_ = {};
        TagArray::Way& way = tags_.allocate(cause.line, evicted_, cause, sm_);
        way.owner = way.valid == 0 ? cause.slot : way.owner;
        if (evicted_.dirty != 0) [[unlikely]] {
            write_back(cause.launch, now, queue, counters);
        }
        return way;
    }
    void write_back(LaunchTag launch, Cycle now, RequestQueue& queue,
                    CacheCounters& counters) const;

    CacheTags tags_;
    MshrTable mshrs_;
    TagArray::Way evicted_;
    /// That of a refused load, while it has neither a way nor an MSHR. Its replay needs no search.
    Line unknown_ = kNoLine;
    std::uint8_t last_owner_ = 0;
    bool merged_ = false;
    unsigned sm_;
    L1Config config_;
    const GpuConfig* gpu_;
    const PolicyInfo* replacement_;
    std::uint64_t seed_ = 0;
};

template <class MakePacket, class Fetch>
WARPSCOPE_INLINE L1Cache::Outcome L1Cache::load(Line line, SectorMask sectors, std::uint32_t token,
                                                const RequestQueue& queue, CacheCounters& counters,
                                                MakePacket packet, Fetch fetch) {
    unsigned absent = kAllSectors;
    TagArray::Way* way = nullptr;
    MshrTable::Entry* entry = nullptr;
    if (line != unknown_) {
        const TagArray::Set set = tags_.set_of(line);
        way = tags_.find(set, line);
        absent &= way == nullptr ? kAllSectors : ~way->valid;
        if (way != nullptr && (sectors & absent) == 0) {
            if (tags_.has_policy()) [[unlikely]] {
                tags_.tell_of_hit(*way, packet(), sm_);
            }
            last_owner_ = tags_.touch(set, *way).owner;
            ++counters.hits;
            return Outcome::Hit;
        }
        entry = mshrs_.find(line);
    }

    const auto needed = static_cast<SectorMask>(sectors & absent);
    const unsigned on_its_way = entry == nullptr ? 0 : entry->pending;
    const auto fetched =
        static_cast<SectorMask>((config_.sectored ? needed : absent) & ~on_its_way);
    if (!mshrs_.has_room(entry) || (fetched != 0 && queue.is_full())) {
        unknown_ = way == nullptr && entry == nullptr ? line : kNoLine;
        return Outcome::Refused;
    }
    unknown_ = kNoLine;
    const std::uint32_t handle = mshrs_.add(entry, line, needed, fetched, token);
    ++counters.misses;
    merged_ = fetched == 0;
    if (fetched == 0) {
        ++counters.merges;
    } else {
        fetch(fetched, handle);
    }
    return Outcome::Sent;
}

}  // namespace warpscope
