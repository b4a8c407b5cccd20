// An SM's data cache, and the queue through which all its requests enter the interconnect. It is
// write-through, and takes a line in when the data arrives.
#pragma once

#include "mem/address_map.h"
#include "mem/interconnect.h"
#include "mem/mshr_table.h"
#include "mem/tag_array.h"

namespace warpscope {

class L1Cache {
public:
    enum class Outcome : std::uint8_t {
        Hit,
        Sent,     ///< A reply will name the request's token.
        Refused,  ///< No MSHR or no room in the queue. Nothing changed, and it must be replayed.
    };

    L1Cache(const GpuConfig& config, unsigned sm);

    /// Empties the cache. A unified one gives up ways for `shared_bytes` of shared memory.
    void begin_launch(Bytes shared_bytes);

    /// A request of kind Fill is a load that may hit.
    Outcome access(const Packet& request, CacheCounters& counters);

    /// Queues an instruction cache's miss. Each warp has at most one, so they are never refused.
    void request_code(Line line, Cycle now);

    /// Calls `serve` with the token of each load that the reply completes.
    template <class Serve>
    void fill(const Packet& reply, Serve serve) {
        install(reply.line, reply.sectors);
        mshrs_.fill(reply.line, reply.sectors, serve);
    }

    Cycle next_send(const Port& port) const {
        return queue_.empty() ? kNever : port.next_departure();
    }
    /// Sends the oldest queued request. `next_send` must allow it.
    void send(Port& port, Cycle now);

    std::size_t footprint() const {
        return tags_.footprint() + mshrs_.footprint() + queue_.footprint();
    }

private:
    bool queue_is_full() const { return queue_.size() >= config_.miss_queue_requests; }
    Outcome load(Packet request, CacheCounters& counters);
    void install(Line line, SectorMask sectors);

    L1Config config_;
    AddressMap map_;
    std::uint16_t sm_;
    TagArray tags_;
    MshrTable<std::uint32_t> mshrs_;
    Ring<Packet> queue_;
};

}  // namespace warpscope
