#include "mem/l2_slice.h"

#include <utility>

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

L2Slice::L2Slice(const GpuConfig& config, unsigned channel, unsigned index)
    : config_(config.l2),
      map_(config),
      index_(static_cast<std::uint8_t>(index)),
      number_(static_cast<std::uint16_t>(map_.slice_in_channel(channel, index))),
      sectors_per_burst_(config.dram.burst_bytes / kSectorBytes),
      mshrs_(config.l2.mshrs, config.l2.mshr_merges) {
    tags_.reset(config_.size_bytes / kLineBytes / map_.slices() / config_.ways, config_.ways);
}

void L2Slice::tick(Cycle now, Port& port, CacheCounters& counters) {
    if (!fills_.empty() && fills_.front().arrival <= now && !dram_queue_is_full()) {
        take_fill(now);
    }
    if (port.next_arrival() <= now && free_at_ <= now) {
        blocked_ = !accept(port.peek(), now, counters);
        counters.replays += blocked_ && !replayed_ ? 1 : 0;
        replayed_ = blocked_;
        if (!blocked_) {
            port.take();
        }
    }
    while (!replies_.empty() && replies_.front().time <= now && port.next_departure() <= now) {
        const Packet& packet = replies_.front();
        port.send(packet, packet.kind == Packet::Kind::Store ? 0 : packet.sectors, now);
        replies_.pop();
        blocked_ = false;
    }
}

Cycle L2Slice::next_event(const Port& port) const {
    Cycle next = blocked_ ? kNever : std::max(port.next_arrival(), free_at_);
    if (!fills_.empty() && !dram_queue_is_full()) {
        next = std::min(next, fills_.front().arrival);
    }
    if (!replies_.empty()) {
        next = std::min(next, std::max(replies_.front().time, port.next_departure()));
    }
    return next;
}

void L2Slice::take_fill(Cycle now) {
    const DramRequest fill = fills_.front().request;
    fills_.pop();
    TagArray::Way& way = allocate(fill.line);
    way.valid |= fill.sectors;
    mshrs_.fill(fill.line, fill.sectors, [&](const Packet& request) {
        way.dirty |= request.kind == Packet::Kind::Atomic ? request.sectors : 0;
        reply(request, now);
    });
    blocked_ = false;
}

bool L2Slice::accept(const Packet& request, Cycle now, CacheCounters& counters) {
    if (reply_queue_is_full()) {
        return false;
    }
    const Line line = map_.within_slice(request.line);
    if (request.kind == Packet::Kind::Store) {
        if (dram_queue_is_full()) {
            return false;
        }
        write(request, line, counters);
        reply(request, now);
        return true;
    }

    const bool atomic = request.kind == Packet::Kind::Atomic;
    TagArray::Way* way = tags_.find(line);
    const auto needed =
        static_cast<SectorMask>(request.sectors & ~(way == nullptr ? 0 : way->valid));
    if (way != nullptr && needed == 0) {
        tags_.touch(*way).dirty |= atomic ? request.sectors : 0;
        reply(request, now);
    } else {
        auto* entry = mshrs_.find(line);
        const unsigned on_its_way = entry == nullptr ? 0 : entry->pending;
        const SectorMask fetched = widen_to_bursts(needed & ~on_its_way, sectors_per_burst_);
        if (!mshrs_.has_room(entry) || (fetched != 0 && dram_queue_is_full())) {
            return false;
        }
        mshrs_.add(entry, line, needed, fetched, request);
        counters.merges += count_sectors(needed & on_its_way);
        if (fetched != 0) {
            send_to_dram(line, fetched, false);
        }
    }
    counters.misses += count_sectors(needed);
    counters.hits += count_sectors(request.sectors & ~needed);
    if (atomic) {
        free_at_ = now + Cycle{config_.atomic_cycles} * request.repeats;
    }
    return true;
}

/// A store fetches nothing. A sector written in part stays invalid until a read brings the rest.
void L2Slice::write(const Packet& request, Line line, CacheCounters& counters) {
    TagArray::Way& way = allocate(line);
    const unsigned present = request.sectors & (way.valid | way.dirty);
    counters.hits += count_sectors(present);
    counters.misses += count_sectors(request.sectors & ~present);
    way.valid |= request.whole_sectors;
    way.dirty |= request.sectors;
}

TagArray::Way& L2Slice::allocate(Line line) {
    TagArray::Way evicted;
    TagArray::Way& way = tags_.allocate(line, evicted);
    if (evicted.dirty != 0) {
        send_to_dram(evicted.line, evicted.dirty, true);
    }
    return way;
}

void L2Slice::send_to_dram(Line line, SectorMask sectors, bool write) {
    to_dram_.push({map_.dram_place(line, index_), line, sectors, write, index_});
}

void L2Slice::reply(Packet request, Cycle now) {
    request.time = now + config_.latency_cycles;
    request.to = std::exchange(request.from, number_);
    replies_.push(request);
}

DramRequest L2Slice::take_dram_request() {
    const DramRequest request = to_dram_.front();
    to_dram_.pop();
    blocked_ = false;
    return request;
}

std::size_t L2Slice::footprint() const {
    return sizeof *this + tags_.footprint() + mshrs_.footprint() + to_dram_.footprint() +
           fills_.footprint() + replies_.footprint();
}

}  // namespace warpscope
