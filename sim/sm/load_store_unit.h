// The load/store unit: an in-order queue that feeds the shared-memory banks and the L1, one
// wavefront or one line in a cycle.
#pragma once

#include <vector>

#include "base/pool.h"
#include "exec/coalescer.h"
#include "mem/l1_cache.h"
#include "trace/stall.h"

namespace warpscope {

/// A memory instruction from its issue until all its requests are answered.
struct MemoryAccess {
    unsigned slot = 0;
    Pc pc = 0;
    Stall reason = Stall::GlobalMemory;  ///< What a warp that needs its result is waiting for.
    std::uint32_t unanswered = 0;
    Cycle ready = 0;  ///< When its result can be used.
};

class LoadStoreUnit {
public:
    LoadStoreUnit(const GpuConfig& config, unsigned sm);

    L1Cache& l1() { return l1_; }
    bool is_full() const { return queued_instructions_ >= capacity_; }

    void add(const MemoryAccess& access, const Instruction& instruction, const Traffic& traffic);

    void receive(const Packet& reply, Cycle now);

    /// Serves the first request in the queue, then sends what the port allows.
    void tick(Cycle now, Port& port, CacheCounters& counters) {
        if (!queue_.empty() && free_at_ <= now) {
            serve(now, counters);
        }
        while (l1_.next_send(port) <= now) {
            l1_.send(port, now);
            blocked_ = false;
        }
    }

    /// The first cycle in which `tick` would do anything. It may lie in the past.
    Cycle next_event(const Port& port) const {
        return std::min(queue_.empty() || blocked_ ? kNever : free_at_, l1_.next_send(port));
    }

    /// The accesses answered in full. The SM empties the list.
    std::vector<MemoryAccess>& completed() { return completed_; }

    std::size_t footprint() const {
        return l1_.footprint() + queue_.footprint() + accesses_.footprint();
    }

private:
    struct Request {
        Packet packet;                 ///< Its token names the access.
        std::uint32_t wavefronts = 0;  ///< If not 0, it goes to shared memory and not to the L1.
        std::uint8_t extra_cycles = 0;
        bool last = false;  ///< Of its instruction.
    };

    void serve(Cycle now, CacheCounters& counters);
    void answer(std::uint32_t token, Cycle ready);

    L1Cache l1_;
    std::uint32_t capacity_;
    std::uint32_t least_cycles_;  ///< For one instruction, on a SIMD unit narrower than a warp.
    Cycle l1_latency_;
    Cycle shared_latency_;
    Ring<Request> queue_;
    std::uint32_t queued_instructions_ = 0;
    Cycle free_at_ = 0;
    bool blocked_ = false;   ///< The first request was refused, and nothing has been freed since.
    bool replayed_ = false;  ///< The first request has been counted as a replay.
    Pool<MemoryAccess> accesses_;
    std::vector<MemoryAccess> completed_;
};

}  // namespace warpscope
