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
            port.outbox_.for_each([&](const SentPacket& sent) {
                add(sent.packet, !at_sm, sent.packet.time + config_.latency_cycles);
            });
            port.for_each_arrival(kNever, ~0U,
                                  [&](const Packet& packet) { add(packet, at_sm, packet.time); });
        }
        for (const SentPacket& sent : (at_sm ? replies_ : requests_).travelling) {
            add(sent.packet, at_sm, sent.packet.time);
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
    to_dram_.for_each(
        [&](const Timed& read) { list_in_flight(list, read.request, Hop::DramQueue); });
    fills_.for_each([&](const Timed& fill) { list_in_flight(list, fill.request, Hop::DramData); });
    replies_.for_each([&](const Packet& reply) { list.add(Hop::L2, reply, reply.to, number_); });
}

void L2Slice::list_in_flight(RequestList& list, const DramRequest& request, Hop hop) const {
    const auto add = [&](std::uint32_t waiter) {
        list.add(hop, waiting_[waiter], waiting_[waiter].from, number_);
    };
    if (request.write) {
        return;
    }
    if (is_cached(waiting_[request.token])) {
        mshrs_.for_each_waiter(request.line, request.sectors, add);
    } else {
        add(request.token);
    }
}

void DramChannel::for_each_request(
    const std::function<void(const DramRequest&, Hop)>& visit) const {
    for (const unsigned index : SetBits(waiting_banks_)) {
        const bool opening = (unused_banks_ & bit(index)) != 0 || !is_burst(banks_[index].command);
        const Hop served = opening ? Hop::RowOpening : Hop::DramData;
        for_each_queued(index, [&](Place at) {
            visit(queue_[at].request, queue_[at].counted ? served : Hop::DramQueue);
        });
    }
}

ChannelReport DramChannel::report(Clock now) const {
    // An idle channel has yet to catch up with its refreshes.
    DramChannel current = *this;
    while (queued_ == 0 && current.next_.at < now) {
        current.issue_for_refresh();
    }
    ChannelReport report = {now};
    for (unsigned index = 0; const Bank& bank : current.banks_) {
        report.banks.push_back({bank.open_row, {}, bank.last});
        for_each_queued(index++, [&](Place at) {
            const DramRequest& request = queue_[at].request;
            report.banks.back().queue.push_back({request.place.row, request.write});
        });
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
