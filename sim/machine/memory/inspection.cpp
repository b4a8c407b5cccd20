// What an onlooker can learn of a paused memory system.
#include "memory/l1_cache.h"
#include "memory/partition.h"

namespace warpscope {
namespace {

std::vector<CacheReport::Way> ways_of(const TagArray& tags) {
    std::vector<CacheReport::Way> ways;
    ways.reserve(tags.capacity());
    for (const TagArray::Way& way : tags.lines()) {
        ways.push_back({way.line, way.valid, way.dirty});
    }
    return ways;
}

}  // namespace

CacheReport L1Cache::report() const {
    return {tags_.ways(), ways_of(tags_), config_.mshrs, mshrs_.report()};
}

std::vector<std::uint32_t> L1Cache::waiters(Line line) const {
    std::vector<std::uint32_t> tokens;
    mshrs_.for_each_waiter(line, kAllSectors,
                           [&](std::uint32_t token) { tokens.push_back(token); });
    return tokens;
}

void L1Cache::list_in_flight(RequestList& list, unsigned sm) const {
    for (const MshrReport& entry : mshrs_.report()) {
        for (const std::uint32_t token : waiters(entry.line)) {
            list.add(Hop::Merged, {.line = entry.line, .token = token}, sm);
        }
    }
}

void Interconnect::list_in_flight(RequestList& list, Cycle now) const {
    const auto latency = static_cast<float>(config_.latency_cycles);
    const auto add = [&](const Packet& packet, bool is_reply, Cycle arrival) {
        const float left = static_cast<float>(arrival - std::min(arrival, now)) / latency;
        const float progress = std::max(0.0F, 1 - left);
        if (is_reply) {
            list.add(Hop::CrossbarBack, packet, packet.to, packet.from, progress);
        } else {
            list.add(arrival < now ? Hop::SliceQueue : Hop::Crossbar, packet, packet.from,
                     packet.to, progress);
        }
    };
    for (const bool at_sm : {true, false}) {
        for (const Port& port : at_sm ? sm_ports_ : slice_ports_) {
            for (const Packet& packet : port.outbox_) {
                add(packet, !at_sm, packet.time + config_.latency_cycles);
            }
            port.inbox_.for_each([&](const Packet& packet) { add(packet, at_sm, packet.time); });
        }
        for (const Packet& packet : (at_sm ? replies_ : requests_).travelling) {
            add(packet, at_sm, packet.time);
        }
    }
    remote_.for_each_waiting([&](const Packet& packet) { add(packet, false, packet.time); });
}

CacheReport L2Slice::report() const {
    CacheReport report = {tags_.ways(), ways_of(tags_), config_.mshrs, mshrs_.report()};
    for (CacheReport::Way& way : report.lines) {
        way.line = way.is_vacant() ? way.line : map_.from_slice(way.line, number_);
    }
    for (MshrReport& entry : report.mshrs) {
        entry.line = map_.from_slice(entry.line, number_);
    }
    return report;
}

void L2Slice::list_in_flight(RequestList& list) const {
    to_dram_.for_each([&](const DramRequest& read) { list_in_flight(list, read, Hop::DramQueue); });
    fills_.for_each([&](const Fill& fill) { list_in_flight(list, fill.request, Hop::DramData); });
    replies_.for_each([&](const Packet& reply) { list.add(Hop::L2, reply, reply.to, number_); });
}

void L2Slice::list_in_flight(RequestList& list, const DramRequest& request, Hop hop) const {
    const auto add = [&](const Packet& packet) { list.add(hop, packet, packet.from, number_); };
    if (request.token != DramRequest::kForCache) {
        add(bypassing_[request.token]);
    } else if (!request.write) {
        mshrs_.for_each_waiter(request.line, request.sectors, add);
    }
}

void DramChannel::for_each_request(
    const std::function<void(const DramRequest&, Hop)>& visit) const {
    for (const unsigned index : SetBits(waiting_banks_)) {
        const Bank& bank = banks_[index];
        const bool opening = bank.unused || !is_burst(bank.command);
        for (const Queued& queued : bank.queue) {
            const Hop served = opening ? Hop::RowOpening : Hop::DramData;
            visit(queued.request, queued.counted ? served : Hop::DramQueue);
        }
    }
}

ChannelReport DramChannel::report(Clock now) const {
    // An idle channel has yet to catch up with its refreshes.
    DramChannel current = *this;
    while (queued_ == 0 && current.next_.at < now) {
        current.issue_for_refresh();
    }
    ChannelReport report = {now};
    for (const Bank& bank : current.banks_) {
        report.banks.push_back({bank.open_row, {}, bank.last});
        for (const Queued& queued : bank.queue) {
            report.banks.back().queue.push_back({queued.request.place.row, queued.request.write});
        }
    }
    for (Count i = current.commands_ - std::min<Count>(current.commands_, kRecentCommands);
         i < current.commands_; ++i) {
        report.commands.push_back(current.recent_[i % kRecentCommands]);
    }
    return report;
}

void Partition::list_in_flight(RequestList& list) const {
    for (const L2Slice& slice : slices_) {
        slice.list_in_flight(list);
    }
    dram_.for_each_request([&](const DramRequest& request, Hop hop) {
        slices_[request.slice].list_in_flight(list, request, hop);
    });
}

}  // namespace warpscope
