#include "mem/l1_cache.h"

namespace warpscope {

L1Cache::L1Cache(const GpuConfig& config, unsigned sm)
    : config_(config.l1),
      map_(config),
      sm_(static_cast<std::uint16_t>(sm)),
      mshrs_(config.l1.mshrs, config.l1.mshr_merges) {}

void L1Cache::begin_launch(Bytes shared_bytes) {
    const std::uint32_t sets = config_.size_bytes / kLineBytes / config_.ways;
    const Bytes ways_taken =
        config_.unified ? divide_up(shared_bytes, Bytes{sets} * kLineBytes) : 0;
    tags_.reset(sets, config_.ways - static_cast<std::uint32_t>(
                                         std::min<Bytes>(ways_taken, config_.ways - 1)));
}

L1Cache::Outcome L1Cache::access(const Packet& request, CacheCounters& counters) {
    if (request.kind == Packet::Kind::Fill) {
        return load(request, counters);
    }
    if (queue_is_full()) {
        return Outcome::Refused;
    }
    queue_.push(request);
    if (request.kind == Packet::Kind::Store && request.line >= kFirstLocalLine) {
        install(request.line, request.sectors);  // No other SM can make a local line stale.
    } else if (request.kind == Packet::Kind::Atomic ||
               (request.kind == Packet::Kind::Store && config_.write_evict)) {
        if (TagArray::Way* way = tags_.find(request.line)) {
            tags_.invalidate(*way);
        }
    }
    return Outcome::Sent;
}

L1Cache::Outcome L1Cache::load(Packet request, CacheCounters& counters) {
    TagArray::Way* way = tags_.find(request.line);
    const unsigned absent = way == nullptr ? kAllSectors : kAllSectors & ~way->valid;
    const auto needed = static_cast<SectorMask>(request.sectors & absent);
    if (way != nullptr && needed == 0) {
        tags_.touch(*way);
        ++counters.hits;
        return Outcome::Hit;
    }
    auto* entry = mshrs_.find(request.line);
    const unsigned on_its_way = entry == nullptr ? 0 : entry->pending;
    request.sectors = static_cast<SectorMask>((config_.sectored ? needed : absent) & ~on_its_way);
    if (!mshrs_.has_room(entry) || (request.sectors != 0 && queue_is_full())) {
        return Outcome::Refused;
    }
    mshrs_.add(entry, request.line, needed, request.sectors, request.token);
    ++counters.misses;
    if (request.sectors == 0) {
        ++counters.merges;
    } else {
        queue_.push(request);
    }
    return Outcome::Sent;
}

void L1Cache::install(Line line, SectorMask sectors) {
    TagArray::Way evicted;
    tags_.allocate(line, evicted).valid |= sectors;
}

void L1Cache::request_code(Line line, Cycle now) {
    queue_.push({.time = now, .line = line, .kind = Packet::Kind::Code, .sectors = kAllSectors});
}

void L1Cache::send(Port& port, Cycle now) {
    Packet packet = queue_.front();
    queue_.pop();
    packet.from = sm_;
    packet.to = static_cast<std::uint16_t>(map_.slice_of(packet.line));
    const bool has_data = packet.kind == Packet::Kind::Store || packet.kind == Packet::Kind::Atomic;
    port.send(packet, has_data ? packet.sectors : 0, now);
}

}  // namespace warpscope
