#include "mem/interconnect.h"

#include <numeric>
#include <utility>

namespace warpscope {
namespace {

/// Beyond what any slice can take in the longest round trip. It only bounds the host's memory.
constexpr std::uint32_t kIdealCredits = 16384;

}  // namespace

Port::Port(const InterconnectConfig& config)
    : credits_(config.ideal ? kIdealCredits : config.queue_packets), ideal_(config.ideal) {
    for (unsigned sectors = 0; sectors <= kSectorsPerLine; ++sectors) {
        const unsigned flits = divide_up(sectors * kSectorBytes, config.flit_bytes);
        flits_for_[sectors] = static_cast<std::uint8_t>(std::max(flits, 1U));
    }
}

Interconnect::Interconnect(const InterconnectConfig& config, unsigned sms, unsigned slices)
    : config_(config), sm_ports_(sms, Port(config)), slice_ports_(slices, Port(config)) {}

void Interconnect::exchange(Cycle start, Counters& counters) {
    route(sm_ports_, slice_ports_, start, counters.requests);
    route(slice_ports_, sm_ports_, start, counters.replies);
    ++epochs_;
}

/// A counting sort. The sender that wins a tie changes from epoch to epoch.
void Interconnect::sort_by_departure(std::span<Port> senders, Cycle start) {
    positions_.assign(config_.latency_cycles + 1, 0);
    for (const Port& sender : senders) {
        for (const Packet& packet : sender.outbox_) {
            ++positions_[static_cast<std::size_t>(packet.time - start) + 1];
        }
    }
    std::partial_sum(positions_.begin(), positions_.end(), positions_.begin());
    sorted_.resize(positions_.back());
    const std::size_t first = epochs_ % senders.size();
    for (const std::span<Port> part : {senders.subspan(first), senders.first(first)}) {
        for (Port& sender : part) {
            for (const Packet& packet : sender.outbox_) {
                sorted_[positions_[static_cast<std::size_t>(packet.time - start)]++] = packet;
            }
            sender.outbox_.clear();
        }
    }
}

void Interconnect::route(std::span<Port> senders, std::span<Port> receivers, Cycle start,
                         NetworkCounters& counters) {
    for (Port& receiver : receivers) {
        for (const std::uint16_t sender : receiver.taken_from_) {
            ++senders[sender].credits_;
        }
        receiver.taken_from_.clear();
    }
    if (std::ranges::all_of(senders, [](const Port& sender) { return sender.outbox_.empty(); })) {
        return;
    }
    sort_by_departure(senders, start);
    for (Packet& packet : sorted_) {
        Port& receiver = receivers[packet.to];
        packet.time += config_.latency_cycles;
        if (!config_.ideal) {
            const Cycle first_flit = std::max(packet.time, receiver.in_free_at_);
            counters.queue_cycles += first_flit - packet.time;
            receiver.in_free_at_ = first_flit + packet.flits;
            packet.time = receiver.in_free_at_ - 1;
        }
        counters.flits += packet.flits;
        receiver.inbox_.push(packet);
    }
    counters.packets += sorted_.size();
    for (Port& sender : senders) {
        counters.queue_cycles += std::exchange(sender.waited_, 0);
    }
    sorted_.clear();
}

std::size_t Interconnect::footprint() const {
    std::size_t bytes = 0;
    for (const std::vector<Port>* ports : {&sm_ports_, &slice_ports_}) {
        for (const Port& port : *ports) {
            bytes += sizeof port + port.inbox_.footprint() + port.outbox_.size() * sizeof(Packet);
        }
    }
    return bytes;
}

}  // namespace warpscope
