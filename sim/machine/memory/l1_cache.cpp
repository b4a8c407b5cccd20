#include "memory/l1_cache.h"

#include <algorithm>
#include <bit>

namespace warpscope {
namespace {

/// The sizes in CUDA's occupancy calculator, from Volta to Hopper, all follow this rule.
Bytes next_step(Bytes wanted, Bytes most, std::uint32_t capability) {
    constexpr Bytes kKiB = 1024;
    wanted = capability == 75 ? std::max(wanted, 32 * kKiB) : wanted;
    if (wanted <= 64 * kKiB) {
        return wanted == 0 ? 0 : std::min(std::bit_ceil(std::max(wanted, 8 * kKiB)), most);
    }
    const Bytes least = std::min(std::max(wanted, 96 * kKiB), most);
    return most - (most - least) / (32 * kKiB) * (32 * kKiB);
}

}  // namespace

CarveOut::CarveOut(const GpuConfig& config, Bytes shared_in_use) : l1_ways(config.l1.ways) {
    const L1Config& l1 = config.l1;
    const Bytes way_bytes = Bytes{l1.size_bytes / kLineBytes / l1.ways} * kLineBytes;
    if (l1.unified && way_bytes != 0) {
        shared_bytes = l1.stepped_carve_out ? next_step(shared_in_use, config.shared.size_bytes,
                                                        config.chip.compute_capability)
                                            : shared_in_use;
        l1_ways -= static_cast<std::uint32_t>(
            std::min<Bytes>(divide_up(shared_bytes, way_bytes), l1.ways - 1));
    }
    l1_bytes = l1_ways * way_bytes;
}

void L1Cache::reset(std::uint32_t ways) {
    tags_.reset(*replacement_,
                {*gpu_, seed_, 1, config_.size_bytes / kLineBytes / config_.ways, ways});
}

void L1Cache::archive(Archive& keep) {
    if (const std::uint32_t ways = keep.pass(tags_.ways()); keep.is_reading() && ways != 0) {
        reset(ways);
    }
    keep(tags_, mshrs_, evicted_, unknown_, last_owner_, merged_);
}

bool L1Cache::fetch_ahead(Packet request, RequestQueue& queue) {
    request.sectors = config_.sectored ? request.sectors & kAllSectors : kAllSectors;
    if (request.sectors == 0 || has_or_awaits(request.line) || !mshrs_.has_room(nullptr) ||
        queue.is_full()) {
        return false;
    }
    unknown_ = kNoLine;
    mshrs_.add_unawaited(request.line, request.sectors);
    queue.push(request);
    return true;
}

L1Cache::Outcome L1Cache::pass_on(const Packet& request, RequestQueue& queue,
                                  CacheCounters& counters) {
    if (queue.is_full()) {
        return Outcome::Refused;
    }
    unknown_ = kNoLine;
    const bool store = request.kind == Packet::Kind::Store;
    if (request.kind == Packet::Kind::Load || config_.size_bytes == 0) {
        counters.bypasses += request.kind == Packet::Kind::Load ? 1 : 0;
    } else if (store && request.line >= kFirstLocalLine) {
        // No other SM can make a local line stale.
        TagArray::Way& way = allocate(request, request.time, queue, counters);
        way.valid |= request.sectors;
        if (config_.write_back_local) {
            way.dirty |= request.sectors;
            return Outcome::Hit;
        }
    } else if (!store || config_.write_evict) {
        if (TagArray::Way* way = tags_.find(request.line)) {
            tags_.invalidate(*way);
        }
    } else if (config_.write_allocate && whole_sectors(request.words) != 0) {
        allocate(request, request.time, queue, counters).valid |= whole_sectors(request.words);
    }
    queue.push(request);
    return Outcome::Sent;
}

/// Of the way that has just been evicted.
void L1Cache::write_back(LaunchTag launch, Cycle now, RequestQueue& queue,
                         CacheCounters& counters) const {
    ++counters.write_backs;
    queue.push({.time = now,
                .line = evicted_.line,
                .words = words_of(evicted_.dirty),
                .kind = Packet::Kind::WriteBack,
                .sectors = evicted_.dirty,
                .launch = launch});
}

}  // namespace warpscope
