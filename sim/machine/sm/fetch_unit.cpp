#include "sm/fetch_unit.h"

#include <utility>

namespace warpscope {

FetchUnit::FetchUnit(const GpuConfig& config)
    : capacity_(config.sm.instruction_buffer_entries),
      prefetch_lines_(config.icache.prefetch_lines) {
    tags_.reset(config.icache.size_bytes / kLineBytes / config.icache.ways, config.icache.ways);
    latest_by_set_.resize(tags_.capacity() / tags_.ways());
}

void FetchUnit::note_use(Line line, bool has_been_fetched) {
    const Line displaced = std::exchange(latest_by_set_[tags_.set_number(line)], line);
    if (Line& entry = latest_[displaced % latest_.size()]; entry == displaced) {
        entry = 0;
    }
    latest_[line % latest_.size()] = has_been_fetched ? line : 0;
}

void FetchUnit::warm(const DecodedKernel& kernel) {
    for (Line line = kernel.first_line; line < kernel.end_line; ++line) {
        TagArray::Way evicted;
        tags_.allocate(line, evicted).valid = kAllSectors;
    }
}

/// The first fetch from a line that is missing, or came by prefetch, asks for those that follow.
bool FetchUnit::look_up(unsigned slot, const WarpRecord& warp, Cycle now, RequestQueue& memory,
                        Counters& counters) {
    const Line line = warp.decoded[warp.buffer.end].line;
    TagArray::Way* way = tags_.find(line);
    if (way != nullptr) {
        ++counters.icache.hits;
        note_use(line, true);
        if (std::exchange(tags_.touch(*way).valid, kAllSectors) != 0) {
            return true;
        }
    } else {
        ++counters.icache.misses;
        awaiting_code_ |= bit(slot);
        if (WarpMask* waiters = waiting_.find(line)) {
            *waiters |= bit(slot);
            ++counters.icache.merges;
        } else {
            request(line, bit(slot), warp.tag, now, memory);
        }
    }
    const Line end = std::min(line + 1 + prefetch_lines_, warp.kernel->end_line);
    for (Line ahead = line + 1; ahead < end; ++ahead) {
        if (tags_.find(ahead) == nullptr && waiting_.find(ahead) == nullptr) {
            request(ahead, 0, warp.tag, now, memory);
            ++counters.code_prefetches;
        }
    }
    return way != nullptr;
}

void FetchUnit::request(Line line, WarpMask waiters, LaunchTag launch, Cycle now,
                        RequestQueue& memory) {
    waiting_.insert(line, waiters);
    memory.push({.time = now + 1,
                 .line = line,
                 .kind = Packet::Kind::Code,
                 .sectors = kAllSectors,
                 .launch = launch});
}

WarpMask FetchUnit::fill(Line line, WarpSlots& warps) {
    const WarpMask waiters = *waiting_.find(line);
    TagArray::Way evicted;
    tags_.allocate(line, evicted).valid = waiters != 0 ? kAllSectors : 0;
    note_use(line, waiters != 0);
    waiting_.erase(line);
    awaiting_code_ &= ~waiters;
    // Waiters decode straight from the reply, or a small cache could evict the line for ever.
    WarpMask filled = 0;
    for (const unsigned slot : SetBits(waiters)) {
        WarpRecord& warp = warps[slot];
        if ((stopped_ & bit(slot)) == 0 && warp.decoded[warp.buffer.end].line == line) {
            filled |= decode(slot, warp) ? bit(slot) : 0;
        }
    }
    return filled;
}

}  // namespace warpscope
