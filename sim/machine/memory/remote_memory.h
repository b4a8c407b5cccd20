// The host's memory as kernels meet it across the link: pinned buffers, which every request must
// cross for, and managed pages, which come over when they are first touched.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "config/gpu_config.h"
#include "memory/packet.h"

namespace warpscope {

/// Managed memory moves in these, which small buffers share. It is the least that NVIDIA's driver
/// brings over for a fault.
inline constexpr Bytes kManagedPageBytes = 65536;

/// It acts between epochs, on the requests that the SMs have sent. Ranges are of physical bytes.
class RemoteMemory {
public:
    explicit RemoteMemory(const GpuConfig& config);

    /// A managed buffer's pages start on the host.
    void add(Bytes start, Bytes bytes, bool is_managed);
    void remove(Bytes start);
    /// Those of the managed pages in the range that are on the other side.
    Bytes bytes_to_move(Bytes start, Bytes bytes, bool to_device) const;
    /// Puts the managed pages in the range on that side, at once.
    void move(Bytes start, Bytes bytes, bool to_device);

    bool is_in_use() const { return !buffers_.empty() || !waiting_.empty(); }
    /// Takes those of `requests` that must wait for the link, and gives back the ones that arrive
    /// before `horizon`. A request's time is that of its arrival at the L2.
    void delay(std::vector<SentPacket>& requests, Cycle horizon, LaunchCounters counters);
    template <class Visit>
    void for_each_waiting(Visit visit) const {
        for (const Waiting& waiting : waiting_) {
            visit(waiting.sent.packet);
        }
    }

    std::size_t footprint() const {
        return pages_.size() * sizeof(Page) + waiting_.size() * sizeof(Waiting);
    }
    /// Or on its way there.
    bool is_on_device(Line line) const;

    void archive(auto& keep) { keep(buffers_, pages_, waiting_, arrivals_, free_at_); }

private:
    struct Buffer {
        Bytes end = 0;
        bool is_managed = false;
    };

    struct Page {
        Cycle arrival = 0;  ///< Of its managed bytes on the device, or kNever.
        std::uint32_t pinned_buffers = 0;
        std::uint32_t managed_buffers = 0;
    };

    struct Waiting {
        SentPacket sent;
        Count order = 0;
    };

    std::pair<std::size_t, std::size_t> pages_of(Bytes start, Bytes bytes) const;
    /// Null for the device's own memory.
    const Buffer* buffer_of(Line line) const;
    /// Returns whether the request has to wait, and sets its time.
    bool hold(Packet& request, Page& page, LinkCounters& counters);
    /// Returns when the last byte has crossed.
    Cycle cross(bool to_device, Bytes bytes, Cycle from);

    LinkConfig link_;
    ChipConfig chip_;
    std::map<Bytes, Buffer> buffers_;  ///< By where they start.
    std::vector<Page> pages_;
    std::vector<Waiting> waiting_;  ///< A heap, with the first to arrive on top.
    Count arrivals_ = 0;
    /// For each direction. In cycles times the link's MB/s, so that no small request rounds.
    std::array<Count, 2> free_at_ = {};
};

}  // namespace warpscope
