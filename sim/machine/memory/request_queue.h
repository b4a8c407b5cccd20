// The miss queue, through which all of an SM's requests enter the interconnect.
#pragma once

#include "memory/address_map.h"
#include "memory/interconnect.h"
#include "memory/request_list.h"

namespace warpscope {

class RequestQueue {
public:
    RequestQueue(const GpuConfig& config, unsigned sm)
        : map_(config),
          capacity_(config.l1.miss_queue_requests),
          sm_(static_cast<std::uint16_t>(sm)) {}

    /// Code and write-backs are few, and enter even then.
    bool is_full() const { return queue_.size() >= capacity_; }

    void push(const Packet& request) {
        background_ += request.in_background() ? 1 : 0;
        address(queue_.push(request));
    }
    /// Adds a request that an instruction waits for. The caller fills it in, and then has it
    /// addressed.
    Packet& push_awaited() { return queue_.push(); }
    void address(Packet& request) const {
        request.from = sm_;
        request.to = static_cast<std::uint16_t>(map_.slice_of(request.line));
    }

    bool empty() const { return queue_.empty(); }
    Cycle next_send(const Port& port) const {
        return queue_.empty() ? kNever : port.next_departure();
    }

    /// Sends the oldest request. `next_send` must allow it.
    void send(Port& port, Cycle now) {
        const Packet& request = queue_.front();
        port.send(request, request.request_has_data() ? request.sectors : 0, now);
        queue_.pop();
    }

    /// Whether a request that no warp waits for is still unanswered.
    bool has_background() const { return background_ != 0; }
    void note_background_reply() { --background_; }

    std::uint32_t room() const { return capacity_ - std::min(capacity_, queue_.size()); }
    std::uint32_t size() const { return queue_.size(); }
    void list_in_flight(RequestList& list) const {
        queue_.for_each([&](const Packet& packet) { list.add(Hop::MissQueue, packet, sm_); });
    }
    std::size_t footprint() const { return queue_.footprint(); }

    void archive(auto& keep) { keep(background_, queue_); }

private:
    Ring<Packet> queue_;
    std::uint32_t background_ = 0;
    AddressMap map_;
    std::uint32_t capacity_;
    std::uint16_t sm_;
};

}  // namespace warpscope
