#include "memory/remote_memory.h"

#include <algorithm>
#include <tuple>

#include "support/bits.h"

namespace warpscope {

RemoteMemory::RemoteMemory(const GpuConfig& config) : link_(config.link), chip_(config.chip) {}

std::pair<std::size_t, std::size_t> RemoteMemory::pages_of(Bytes start, Bytes bytes) const {
    const auto within = [this](Bytes page) {
        return static_cast<std::size_t>(std::min<Bytes>(page, pages_.size()));
    };
    return {within(start / kManagedPageBytes),
            bytes == 0 ? 0 : within(divide_up(start + bytes, kManagedPageBytes))};
}

void RemoteMemory::add(Bytes start, Bytes bytes, bool is_managed) {
    if (bytes == 0 || (is_managed && link_.ideal_paging)) {
        return;
    }
    remove(start);
    buffers_[start] = {start + bytes, is_managed};
    pages_.resize(std::max(pages_.size(),
                           static_cast<std::size_t>(divide_up(start + bytes, kManagedPageBytes))));
    for (auto [index, end] = pages_of(start, bytes); index < end; ++index) {
        Page& page = pages_[index];
        ++(is_managed ? page.managed_buffers : page.pinned_buffers);
        page.arrival = is_managed ? kNever : page.arrival;
    }
}

void RemoteMemory::remove(Bytes start) {
    const auto buffer = buffers_.extract(start);
    if (!buffer) {
        return;
    }
    for (auto [index, end] = pages_of(start, buffer.mapped().end - start); index < end; ++index) {
        Page& page = pages_[index];
        --(buffer.mapped().is_managed ? page.managed_buffers : page.pinned_buffers);
        page.arrival = page.managed_buffers == 0 ? 0 : page.arrival;
    }
}

Bytes RemoteMemory::bytes_to_move(Bytes start, Bytes bytes, bool to_device) const {
    Bytes sum = 0;
    for (auto [index, end] = pages_of(start, bytes); index < end; ++index) {
        const Page& page = pages_[index];
        const bool is_on_host = page.arrival == kNever;
        sum += page.managed_buffers != 0 && is_on_host == to_device ? kManagedPageBytes : 0;
    }
    return sum;
}

void RemoteMemory::move(Bytes start, Bytes bytes, bool to_device) {
    for (auto [index, end] = pages_of(start, bytes); index < end; ++index) {
        if (Page& page = pages_[index]; page.managed_buffers != 0) {
            page.arrival = to_device ? 0 : kNever;
        }
    }
}

const RemoteMemory::Buffer* RemoteMemory::buffer_of(Line line) const {
    const Bytes address = Bytes{line} * kLineBytes;
    const auto after = buffers_.upper_bound(address);
    return after == buffers_.begin() || std::prev(after)->second.end <= address
               ? nullptr
               : &std::prev(after)->second;
}

bool RemoteMemory::is_on_device(Line line) const {
    const Buffer* buffer = buffer_of(line);
    return buffer == nullptr || (buffer->is_managed &&
                                 pages_[line / (kManagedPageBytes / kLineBytes)].arrival != kNever);
}

Cycle RemoteMemory::cross(bool to_device, Bytes bytes, Cycle from) {
    Count& free_at = free_at_[to_device ? 0 : 1];
    free_at = std::max(free_at, from * link_.megabytes_per_second) + bytes * chip_.clock_mhz;
    return divide_up<Count>(free_at, link_.megabytes_per_second);
}

bool RemoteMemory::hold(Packet& request, Page& page, LinkCounters& counters) {
    const Buffer* buffer = buffer_of(request.line);
    if (buffer == nullptr) {
        return false;
    }
    if (buffer->is_managed) {
        if (page.arrival == kNever) {
            counters.migrated_bytes += kManagedPageBytes;
            page.arrival = cross(true, kManagedPageBytes * 100 / link_.fault_percent,
                                 request.time + chip_.cycles_in(link_.fault_latency_ns));
        }
        request.time = std::max(request.time, page.arrival);
        return true;
    }
    const Bytes bytes = Bytes{count_sectors(request.sectors)} * kSectorBytes;
    (request.writes() ? counters.write_bytes : counters.read_bytes) += bytes;
    request.time =
        cross(!request.writes(), bytes, request.time) + chip_.cycles_in(link_.mapped_latency_ns);
    request.for_host = true;
    return true;
}

void RemoteMemory::delay(std::vector<SentPacket>& requests, Cycle horizon,
                         LaunchCounters counters) {
    const auto is_later = [](const Waiting& a, const Waiting& b) {
        return std::tie(a.sent.packet.time, a.order) > std::tie(b.sent.packet.time, b.order);
    };
    std::size_t kept = 0;
    for (SentPacket& sent : requests) {
        Packet& request = sent.packet;
        const std::size_t index = request.line / (kManagedPageBytes / kLineBytes);
        if (index < pages_.size() &&
            (pages_[index].pinned_buffers != 0 || pages_[index].arrival > request.time) &&
            hold(request, pages_[index], counters[request.launch].link)) {
            waiting_.push_back({sent, arrivals_++});
            std::ranges::push_heap(waiting_, is_later);
        } else {
            requests[kept++] = sent;
        }
    }
    requests.resize(kept);
    while (!waiting_.empty() && waiting_.front().sent.packet.time < horizon) {
        requests.push_back(waiting_.front().sent);
        std::ranges::pop_heap(waiting_, is_later);
        waiting_.pop_back();
    }
}

}  // namespace warpscope
