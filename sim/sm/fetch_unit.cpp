#include "sm/fetch_unit.h"

namespace warpscope {

FetchUnit::FetchUnit(const GpuConfig& config)
    : config_(config.icache),
      capacity_(config.sm.instruction_buffer_entries),
      line_shift_(lowest_bit(kLineBytes / config.icache.instruction_bytes)) {}

void FetchUnit::begin_launch(const DecodedKernel& kernel) {
    kernel_ = &kernel;
    tags_.reset(config_.size_bytes / kLineBytes / config_.ways, config_.ways);
    latest_line_ = 0;
    last_fetched_.fill(kMaxWarpsPerSm - 1);
}

bool FetchUnit::look_up(Line line) {
    TagArray::Way* way = tags_.find(line);
    if (way != nullptr) {
        tags_.touch(*way);
        latest_line_ = line;
    }
    return way != nullptr;
}

void FetchUnit::miss(unsigned slot, Line line, Cycle now, L1Cache& memory,
                     CacheCounters& counters) {
    ++counters.misses;
    awaiting_code_ |= bit(slot);
    if (WarpMask* waiters = waiting_.find(line)) {
        *waiters |= bit(slot);
        ++counters.merges;
    } else {
        waiting_.insert(line, bit(slot));
        memory.request_code(line, now + 1);
    }
}

WarpMask FetchUnit::fill(Line line) {
    TagArray::Way evicted;
    tags_.allocate(line, evicted);
    latest_line_ = line;
    const WarpMask waiters = *waiting_.find(line);
    waiting_.erase(line);
    awaiting_code_ &= ~waiters;
    // Waiters decode straight from the reply, or a small cache could evict the line for ever.
    WarpMask filled = 0;
    for (const unsigned slot : SetBits(waiters)) {
        filled |= next_line(slot) == line ? decode(slot) : 0;
    }
    return filled;
}

}  // namespace warpscope
