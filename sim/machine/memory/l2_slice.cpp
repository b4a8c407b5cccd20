#include "memory/l2_slice.h"

#include <utility>

#include "support/random.h"

namespace warpscope {
namespace {

/// DRAM moves whole bursts, so a read brings its neighbours with it.
SectorMask widen_to_bursts(unsigned sectors, unsigned sectors_per_burst) {
    unsigned widened = 0;
    for (unsigned burst = (1U << sectors_per_burst) - 1; burst <= kAllSectors;
         burst <<= sectors_per_burst) {
        widened |= (sectors & burst) != 0 ? burst : 0;
    }
    return static_cast<SectorMask>(widened);
}

}  // namespace

L2Slice::L2Slice(const GpuConfig& config, unsigned channel, unsigned index, std::uint64_t seed)
    : config_(config.l2),
      map_(config),
      index_(static_cast<std::uint8_t>(index)),
      number_(static_cast<std::uint16_t>(map_.slice_in_channel(channel, index))),
      mshrs_(config.l2.mshrs, config.l2.mshr_merges),
      clusters_(config) {
    for (unsigned sectors = 0; sectors <= kAllSectors; ++sectors) {
        widened_[sectors] = widen_to_bursts(sectors, config.dram.burst_bytes / kSectorBytes);
    }
    const std::uint32_t sets = config_.size_bytes / kLineBytes / map_.slices() / config_.ways;
    tags_.reset(find_policy(PolicyKind::Replacement, config_.replacement),
                {config, Random(seed + 1).next() + number_, 2, sets, config_.ways});
    if (config_.far_cycles != 0) {
        for (TagArray& half : near_) {
            half.reset(sets, divide_up(config_.ways, 2U));
        }
    }
}

void L2Slice::advance(Cycle end, Cycle channel_reached, Port& port, LaunchCounters counters) {
    const Cycle known_end = std::min(end - 1, channel_reached) + 1;
    Cycle retry_at = free_at_;
    for (Cycle from = reached_;;) {
        // A cycle may add a write-back to the queue, and then ask whether that has room.
        const bool may_fill_up = to_dram_.size() - handed_over_ + 1 >= config_.queue_requests;
        const Cycle limit = may_fill_up ? known_end : end;
        const Cycle fill_at = std::max(next_fill_, dram_room_at_);
        const Cycle now =
            std::max(from, std::min(fill_at, std::max(port.next_arrival(), retry_at)));
        if (now >= limit) {
            reached_ = std::max(from, limit);
            return;
        }
        from = now + 1;
        if (fill_at <= now) {
            take_fill(now, counters);
            retry_at = free_at_;
            if (std::max(port.next_arrival(), retry_at) > now) {
                continue;
            }
        }
        const Packet& request = port.peek();
        Counters& own = counters[request.launch];
        retry_at = accept(request, now, port, own);
        if (retry_at == kAccepted) {
            port.take();
            retry_at = free_at_;
            replayed_ = false;
        } else {
            own.l2.replays += std::exchange(replayed_, true) ? 0 : 1;
        }
    }
}

void L2Slice::settle(Cycle end, Port& port) {
    send_replies(end, port);
    port.close_before(end);
    to_dram_.pop(std::exchange(handed_over_, 0));
}

void L2Slice::prefetch(const Port& port, Cycle end) const {
    const auto most = static_cast<std::uint32_t>(std::min<Cycle>(end - reached_, 64));
    port.for_each_arrival(end, replayed_ ? most / 4 : most, [this](const Packet& request) {
        tags_.prefetch(map_.within_slice(request.line));
    });
    for (std::uint32_t i = 0; i < fills_.size() && fills_[i].time < end; ++i) {
        tags_.prefetch(fills_[i].request.line);
        mshrs_.prefetch(fills_[i].request.line);
        warpscope::prefetch(&waiting_[fills_[i].request.token]);
    }
}

WARPSCOPE_INLINE void L2Slice::take_fill(Cycle now, LaunchCounters counters) {
    // Only the channel adds fills, so this one stays where it is.
    const DramRequest& fill = fills_.front().request;
    fills_.pop();
    next_fill_ = fills_.front().time | (fills_.empty() ? kNever : 0);
    if (!is_cached(waiting_[fill.token])) [[unlikely]] {
        end_bypass(fill, now);
        return;
    }
    Counters& own = counters[fill.launch];
    TagArray::Way evicted;
    TagArray::Way passing;
    TagArray::Way* way = &passing;
    if (!tags_.has_policy()) {
        way = &tags_.TagArray::allocate(fill.line, evicted);
    } else if (const Packet cause = cause_of(fill);
               cause.kind != Packet::Kind::Atomic && tags_.declines(fill.line, cause, cause.from)) {
        ++own.declined_l2_fills;
    } else {
        way = &tags_.allocate(fill.line, evicted, cause, cause.from);
    }
    evict(evicted, fill.launch, now, own.l2);
    way->valid |= fill.sectors;
    mshrs_.fill(*mshrs_.find(fill.line), fill.sectors, [&](std::uint32_t waiter) {
        const Packet& request = waiting_[waiter];
        way->dirty |= request.kind == Packet::Kind::Atomic ? request.sectors : 0;
        reply(request, now).from_dram = true;
        waiting_.remove(waiter);
    });
}

/// The oldest request that waits for the line, or else an atomic, for which the line must be kept.
[[gnu::noinline]] Packet L2Slice::cause_of(const DramRequest& fill) const {
    const Packet* cause = nullptr;
    mshrs_.for_each_waiter(fill.line, kAllSectors, [&](std::uint32_t waiter) {
        if (cause == nullptr || waiting_[waiter].kind == Packet::Kind::Atomic) {
            cause = &waiting_[waiter];
        }
    });
    return cause != nullptr ? *cause : Packet{.kind = Packet::Kind::Code};
}

/// If it refuses the request, only a fill can change that before the cycle that it returns.
inline Cycle L2Slice::accept(const Packet& request, Cycle now, Port& port, Counters& counters) {
    if (const Cycle room_at = wait_for_reply_room(now, port); room_at > now) {
        return room_at;
    }
    if (request.for_host) [[unlikely]] {
        reply(request, now);
        return kAccepted;
    }
    const Line line = map_.within_slice(request.line);
    const bool cached = is_cached(request);
    if (cached && !request.writes()) {
        if (const Cycle retry_at = read(request, line, now, counters); retry_at != kAccepted) {
            return retry_at;
        }
    } else if (dram_room_at_ > now) {
        return dram_room_at_;
    } else if (cached) {
        write(request, line, now, counters.l2);
    } else {
        bypass(request, line, now, counters.l2);
    }
    if (request.kind == Packet::Kind::Atomic) {
        free_at_ = now + Cycle{config_.atomic_cycles} * request.repeats;
    }
    return kAccepted;
}

/// The first cycle in which the queue of replies may have room. Those still in the pipeline take
/// none. Replies are sent after the fact, so it only seems full until that has been done.
inline Cycle L2Slice::wait_for_reply_room(Cycle now, Port& port) {
    const std::uint32_t capacity = config_.latency_cycles + config_.queue_requests;
    if (replies_.size() < capacity) {
        return now;
    }
    send_replies(now, port);
    if (replies_.size() < capacity) {
        return now;
    }
    return std::min(std::max(replies_.front().time, port.next_departure()), kNever - 1) + 1;
}

[[gnu::noinline]] void L2Slice::bypass(const Packet& request, Line line, Cycle now,
                                       CacheCounters& counters) {
    ++counters.bypasses;
    send_to_dram({.line = line,
                  .sectors = request.sectors,
                  .write = request.writes(),
                  .launch = request.launch,
                  .token = request.writes() ? 0 : waiting_.add(request),
                  .by = request.requester(request.from)},
                 now);
    if (request.writes()) {
        reply(request, now);
    }
}

[[gnu::noinline]] void L2Slice::end_bypass(const DramRequest& fill, Cycle now) {
    const Packet& request = waiting_[fill.token];
    if (request.kind == Packet::Kind::Atomic) {
        send_to_dram({.line = fill.line,
                      .sectors = fill.sectors,
                      .write = true,
                      .launch = fill.launch,
                      .by = fill.by},
                     now);
    }
    reply(request, now);
    waiting_.remove(fill.token);
}

WARPSCOPE_INLINE Cycle L2Slice::read(const Packet& request, Line line, Cycle now,
                                     Counters& counters) {
    const TagArray::Set set = tags_.set_of(line);
    TagArray::Way* way = tags_.find(set, line);
    const auto needed =
        static_cast<SectorMask>(request.sectors & ~(way == nullptr ? 0 : way->valid));
    if (way != nullptr && needed == 0) {
        if (tags_.has_policy()) [[unlikely]] {
            tags_.tell_of_hit(*way, request, request.from);
        }
        tags_.touch(set, *way).dirty |= request.kind == Packet::Kind::Atomic ? request.sectors : 0;
        counters.l2.hits += count_sectors(request.sectors);
        Packet& hit = reply(request, now);
        if (config_.far_cycles != 0 && bring_near(request, line)) {
            hit.far = true;
            counters.far_hits += count_sectors(request.sectors);
        }
        return kAccepted;
    }
    MshrTable::Entry* entry = mshrs_.find(line);
    const unsigned on_its_way = entry == nullptr ? 0 : entry->pending;
    const SectorMask fetched = widened_[needed & ~on_its_way];
    if (!mshrs_.has_room(entry)) {
        return kNever;
    }
    if (fetched != 0 && dram_room_at_ > now) {
        return dram_room_at_;
    }
    const std::uint32_t token = waiting_.add(request);
    mshrs_.add(entry, line, needed, fetched, token);
    if (config_.far_cycles != 0) {
        bring_near(request, line);
    }
    if (fetched != 0) {
        send_to_dram({.line = line,
                      .sectors = fetched,
                      .launch = request.launch,
                      .token = token,
                      .by = request.requester(request.from)},
                     now);
    }
    counters.l2.merges += count_sectors(needed & on_its_way);
    counters.l2.misses += count_sectors(needed);
    counters.l2.hits += count_sectors(request.sectors & ~needed);
    return kAccepted;
}

/// A store fetches nothing. A sector written in part stays invalid until a read, or other stores,
/// bring the rest.
inline void L2Slice::write(const Packet& request, Line line, Cycle now, CacheCounters& counters) {
    TagArray::Way evicted;
    TagArray::Way& way = tags_.allocate(line, evicted, request, request.from);
    evict(evicted, request.launch, now, counters);
    const unsigned present = request.sectors & (way.valid | way.dirty);
    counters.hits += count_sectors(present);
    counters.misses += count_sectors(request.sectors & ~present);
    way.valid |= whole_sectors(request.words);
    way.dirty |= request.sectors;
    if ((request.sectors & ~way.valid) != 0) {
        WordMask* earlier = partly_written_.find(line);
        WordMask& words = earlier != nullptr ? *earlier : partly_written_.insert(line, 0);
        words |= request.words;
        way.valid |= whole_sectors(words);
    }
    if (config_.far_cycles != 0) {
        bring_near(request, line);
    }
    reply(request, now);
}

/// In a divided L2. Returns whether the line had to come from the other half.
[[gnu::noinline]] bool L2Slice::bring_near(const Packet& request, Line line) {
    const unsigned side = clusters_.side_of(request.from);
    if (request.request_has_data()) {
        if (TagArray::Way* stale = near_[1 - side].find(line)) {
            near_[1 - side].invalidate(*stale);
        }
    }
    TagArray::Way evicted;
    return std::exchange(near_[side].allocate(line, evicted).valid, kAllSectors) == 0;
}

inline void L2Slice::evict(const TagArray::Way& way, LaunchTag launch, Cycle now,
                           CacheCounters& counters) {
    if (way.dirty != 0) {
        forget_words(way.line);
        ++counters.write_backs;
        send_to_dram({.line = way.line, .sectors = way.dirty, .write = true, .launch = launch},
                     now);
    }
}

void L2Slice::warm(Line line) {
    TagArray::Way evicted;
    tags_.allocate(map_.within_slice(line), evicted, {.kind = Packet::Kind::WriteBack}, 0).valid =
        kAllSectors;
    forget_words(evicted.line);
}

inline void L2Slice::forget_words(Line line) {
    if (const WordMask* words = partly_written_.find(line)) {
        partly_written_.erase_found(*words);
    }
}

inline void L2Slice::send_to_dram(DramRequest request, Cycle now) {
    request.place = map_.dram_place(request.line, index_);
    request.slice = index_;
    to_dram_.push({request, now});
    next_offer_ = std::min(next_offer_, now);
    find_dram_room();
}

const DramRequest& L2Slice::take_dram_request(Cycle now) {
    Timed& taken = to_dram_[handed_over_++];
    taken.time = now + 1;
    next_offer_ = to_dram_[handed_over_].time | (handed_over_ == to_dram_.size() ? kNever : 0);
    find_dram_room();
    return taken.request;
}

inline void L2Slice::find_dram_room() {
    if (to_dram_.size() >= config_.queue_requests) {
        const std::uint32_t in_the_way = to_dram_.size() - config_.queue_requests;
        dram_room_at_ = to_dram_[in_the_way].time | (in_the_way < handed_over_ ? 0 : kNever);
    }
}

inline Packet& L2Slice::reply(const Packet& request, Cycle now) {
    Packet& packet = replies_.push(request);
    packet.time = now + config_.latency_cycles;
    packet.to = request.from;
    packet.from = number_;
    return packet;
}

/// Each leaves as soon as it is ready and the port is free, if that is before `end`.
inline void L2Slice::send_replies(Cycle end, Port& port) {
    std::uint32_t sent = 0;
    for (; sent < replies_.size(); ++sent) {
        const Packet& packet = replies_[sent];
        const Cycle leaves = std::max(packet.time, port.next_departure());
        if (leaves >= end) {
            break;
        }
        port.send(packet, packet.writes() ? 0 : packet.sectors, leaves);
    }
    replies_.pop(sent);
}

std::size_t L2Slice::footprint() const {
    return sizeof *this + tags_.footprint() + mshrs_.footprint() + to_dram_.footprint() +
           fills_.footprint() + replies_.footprint() + 2 * near_[0].footprint() +
           waiting_.footprint() + partly_written_.footprint();
}

}  // namespace warpscope
