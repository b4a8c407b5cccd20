// Fetch and decode: the instruction cache, which fills each warp's instruction buffer.
#pragma once

#include <array>

#include "memory/request_queue.h"
#include "memory/tag_array.h"
#include "sm/warp_slots.h"
#include "support/host_vectors.h"
#include "support/line_map.h"

namespace warpscope {

class FetchUnit {
public:
    explicit FetchUnit(const GpuConfig& config);

    unsigned capacity() const { return capacity_; }
    /// The warps that have room in their buffer and can be fetched for.
    WarpMask wanting() const { return has_room_ & ~(stopped_ | awaiting_code_); }

    struct Attempt {
        Cycle cycle = kNever;
        Pc pc = 0;
        unsigned slot = kMaxWarpsPerSm - 1;
    };
    /// One scheduler's latest.
    const Attempt& last_attempt(unsigned scheduler) const { return attempts_[scheduler]; }
    WarpMask awaiting_code() const { return awaiting_code_; }

    /// Empties the buffer, and fetches from `pc` on.
    void redirect(unsigned slot, WarpSlots& warps, Pc pc) {
        warps[slot].buffer = {pc, pc};
        stopped_ &= ~bit(slot);
        has_room_ |= bit(slot);
    }

    /// Empties the buffer, and fetches nothing until it is redirected.
    void stop(unsigned slot, WarpSlots& warps) {
        warps[slot].buffer.end = warps[slot].buffer.pc;
        stopped_ |= bit(slot);
    }

    /// Redirects it at no cost, unless the warp awaits a line.
    void skip_to(unsigned slot, WarpSlots& warps, Pc pc) {
        redirect(slot, warps, pc);
        if ((awaiting_code_ & bit(slot)) == 0) {
            decode(slot, warps[slot]);
        }
    }

    /// Takes in the kernel's code, at no cost.
    void warm(const DecodedKernel& kernel);

    void pop(unsigned slot, InstructionBuffer& buffer) {
        ++buffer.pc;
        has_room_ |= bit(slot);
    }

    /// Fetches for the next of one scheduler's `candidates`, round robin. Returns whether that
    /// warp's buffer was empty and no longer is.
    WARPSCOPE_INLINE bool fetch(unsigned scheduler, WarpMask candidates, WarpSlots& warps,
                                RequestQueue& memory, Cycle now, const SmContext& context) {
        Attempt& attempt = attempts_[scheduler];
        const unsigned slot = next_bit_after(candidates, attempt.slot);
        WarpRecord& warp = warps[slot];
        const Line line = warp.decoded[warp.buffer.end].line;
        Counters& counters = *context.links[warp.tag].counters;
        attempt = {now, warp.buffer.end, slot};
        if (line != latest_[line % latest_.size()]) [[unlikely]] {
            return look_up(slot, warp, now, memory, counters) && decode(slot, warp);
        }
        ++counters.icache.hits;
        return decode(slot, warp);
    }

    /// Takes a line from the L2. Returns the warps whose empty buffers it filled.
    WarpMask fill(Line line, WarpSlots& warps);

    std::size_t footprint() const { return tags_.footprint() + waiting_.footprint(); }

    void archive(auto& keep) {
        keep(has_room_, stopped_, awaiting_code_, attempts_, latest_, latest_by_set_, tags_,
             waiting_);
    }

private:
    /// Fills the buffer as far as the line's end or the next branch. Returns whether it was empty.
    bool decode(unsigned slot, WarpRecord& warp) {
        const auto [pc, from] = warp.buffer;
        const IssueInfo& first = warp.decoded[from];
        const Pc end = std::min(pc + capacity_, first.fetch_end);
        warp.buffer.end = end;
        has_room_ &= ~(static_cast<WarpMask>(end == pc + capacity_) << slot);
        stopped_ |= static_cast<WarpMask>(end == first.run_end) << slot;
        return from == pc;
    }

    bool look_up(unsigned slot, const WarpRecord& warp, Cycle now, RequestQueue& memory,
                 Counters& counters);
    void request(Line line, WarpMask waiters, LaunchTag launch, Cycle now, RequestQueue& memory);
    void note_use(Line line, bool has_been_fetched);

    unsigned capacity_;
    Line prefetch_lines_;
    WarpMask has_room_ = 0;
    WarpMask stopped_ = 0;  ///< A branch has been fetched, and is not resolved yet.
    WarpMask awaiting_code_ = 0;
    std::array<Attempt, kMaxSchedulers> attempts_ = {};
    /// Lines that are the most recently used of their sets, so that a look-up would change nothing.
    std::array<Line, 128> latest_ = {};
    std::vector<Line> latest_by_set_;
    TagArray tags_;
    LineMap<WarpMask> waiting_;
};

}  // namespace warpscope
