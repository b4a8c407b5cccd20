#include "mem/interconnect.h"

#include <numeric>
#include <utility>

#include "mem/address_map.h"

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

Interconnect::Interconnect(const GpuConfig& config)
    : config_(config.interconnect),
      far_cycles_(config.l2.far_cycles),
      sm_ports_(config.sm.count, Port(config_)),
      slice_ports_(AddressMap(config).slices(), Port(config_)),
      requests_{&Counters::requests, &Packet::from, config_.ideal ? 0 : config_.tpc_request_flits},
      replies_{&Counters::replies, &Packet::to, config_.ideal ? 0 : config_.gpc_reply_flits} {
    const Clusters clusters(config);
    requests_.link_free_at.resize(clusters.tpcs());
    replies_.link_free_at.resize(clusters.gpcs());
    for (unsigned sm = 0; sm < config.sm.count; ++sm) {
        requests_.link_of.push_back(static_cast<std::uint16_t>(clusters.tpc_of(sm)));
        replies_.link_of.push_back(static_cast<std::uint16_t>(clusters.gpc_of(sm)));
    }
}

void Interconnect::exchange(Cycle start, Cycle end, LaunchCounters counters) {
    route(requests_, sm_ports_, slice_ports_, start, end, counters);
    route(replies_, slice_ports_, sm_ports_, start, end, counters);
    ++epochs_;
}

void Interconnect::route(Network& network, std::span<Port> senders, std::span<Port> receivers,
                         Cycle start, Cycle end, LaunchCounters counters) {
    for (Port& receiver : receivers) {
        for (const std::uint16_t sender : receiver.taken_from_) {
            ++senders[sender].credits_;
        }
        receiver.taken_from_.clear();
    }

    collect(senders);
    if (network.link_flits != 0 && !sent_.empty()) {
        sort_by_time(sent_, start);
        sent_.swap(sorted_);
    }
    for (Packet& packet : sent_) {
        const Cycle at_link = network.link_flits == 0 ? 0 : wait_for_link(network, packet);
        NetworkCounters& own = counters[packet.launch].*network.counters;
        ++own.packets;
        own.flits += packet.flits;
        own.queue_cycles += packet.waited + at_link;
        own.cluster_cycles += at_link;
        packet.time += at_link + config_.latency_cycles + (packet.far ? far_cycles_ : 0);
    }
    network.travelling.insert(network.travelling.end(), sent_.begin(), sent_.end());
    if (!network.travelling.empty()) {
        deliver(network, receivers, end, counters);
    }
}

/// The sender that comes first, and so wins a tie, changes from epoch to epoch.
void Interconnect::collect(std::span<Port> senders) {
    sent_.clear();
    const std::size_t first = epochs_ % senders.size();
    for (const std::span<Port> part : {senders.subspan(first), senders.first(first)}) {
        for (Port& sender : part) {
            if (!sender.outbox_.empty()) {
                sent_.insert(sent_.end(), sender.outbox_.begin(), sender.outbox_.end());
                sender.outbox_.clear();
            }
        }
    }
}

Cycle Interconnect::wait_for_link(Network& network, const Packet& packet) {
    Cycle& free_at = network.link_free_at[network.link_of[packet.*network.sm]];
    const Cycle first_flit = std::max(free_at, packet.time * network.link_flits);
    free_at = first_flit + packet.flits;
    return first_flit / network.link_flits - packet.time;
}

/// Hands over only what arrives in the coming epoch, since a later packet may yet be overtaken.
void Interconnect::deliver(Network& network, std::span<Port> receivers, Cycle from,
                           LaunchCounters counters) {
    sort_by_time(network.travelling, from);
    for (Packet& packet : sorted_) {
        Port& receiver = receivers[packet.to];
        if (!config_.ideal) {
            const Cycle first_flit = std::max(packet.time, receiver.in_free_at_);
            (counters[packet.launch].*network.counters).queue_cycles += first_flit - packet.time;
            receiver.in_free_at_ = first_flit + packet.flits;
            packet.time = receiver.in_free_at_ - 1;
        }
        receiver.inbox_.push(packet);
    }
}

/// A counting sort into `sorted_`, of the packets within one latency of `from`. The rest stay.
void Interconnect::sort_by_time(std::vector<Packet>& packets, Cycle from) {
    const Cycle span = config_.latency_cycles;
    positions_.assign(config_.latency_cycles + 2, 0);
    for (const Packet& packet : packets) {
        ++positions_[static_cast<std::size_t>(std::min(packet.time - from, span)) + 1];
    }
    std::partial_sum(positions_.begin(), positions_.end(), positions_.begin());
    sorted_.resize(positions_[config_.latency_cycles]);
    std::size_t kept = 0;
    for (const Packet& packet : packets) {
        if (packet.time - from < span) {
            sorted_[positions_[static_cast<std::size_t>(packet.time - from)]++] = packet;
        } else {
            packets[kept++] = packet;
        }
    }
    packets.resize(kept);
}

std::size_t Interconnect::footprint() const {
    std::size_t bytes = (requests_.travelling.size() + replies_.travelling.size()) * sizeof(Packet);
    for (const std::vector<Port>* ports : {&sm_ports_, &slice_ports_}) {
        for (const Port& port : *ports) {
            bytes += sizeof port + port.inbox_.footprint() + port.outbox_.size() * sizeof(Packet);
        }
    }
    return bytes;
}

}  // namespace warpscope
