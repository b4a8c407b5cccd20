#include "memory/interconnect.h"

#include <numeric>
#include <utility>

#include "memory/address_map.h"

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
      requests_{&Counters::requests, &Packet::from, config_.ideal ? 0 : config_.tpc_request_flits,
                sm_ports_.size()},
      replies_{&Counters::replies, &Packet::to, config_.ideal ? 0 : config_.gpc_reply_flits,
               slice_ports_.size()},
      remote_(config) {
    const Clusters clusters(config);
    requests_.link_free_at.resize(clusters.tpcs());
    replies_.link_free_at.resize(clusters.gpcs());
    for (unsigned sm = 0; sm < config.sm.count; ++sm) {
        requests_.link_of.push_back(static_cast<std::uint16_t>(clusters.tpc_of(sm)));
        replies_.link_of.push_back(static_cast<std::uint16_t>(clusters.gpc_of(sm)));
    }
}

void Interconnect::route_requests(std::size_t sms, Cycle start, Cycle end,
                                  LaunchCounters counters) {
    route(requests_, std::span(sm_ports_).first(sms), slice_ports_, start, end, counters);
}

void Interconnect::route_replies(std::size_t sms, Cycle start, Cycle end, LaunchCounters counters) {
    route(replies_, slice_ports_, std::span(sm_ports_).first(sms), start, end, counters);
}

void Interconnect::route(Network& network, std::span<Port> senders, std::span<Port> receivers,
                         Cycle start, Cycle end, LaunchCounters counters) {
    for (Port& receiver : receivers) {
        for (const std::uint16_t sender : receiver.taken_from_) {
            ++senders[sender].credits_;
        }
        receiver.taken_from_.clear();
    }

    collect(network, senders);
    if (network.link_flits != 0 && !network.sent.empty()) {
        sort_by_time(network, network.sent, start);
        network.sent.swap(network.sorted);
    }
    for (Packet& packet : network.sent) {
        const Cycle at_link = network.link_flits == 0 ? 0 : wait_for_link(network, packet);
        NetworkCounters& own = counters[packet.launch].*network.counters;
        ++own.packets;
        own.flits += packet.flits;
        own.queue_cycles += packet.waited + at_link;
        own.cluster_cycles += at_link;
        packet.time += at_link + config_.latency_cycles + (packet.far ? far_cycles_ : 0);
    }
    if (&network == &requests_ && remote_.is_in_use()) {
        remote_.delay(network.sent, end + config_.latency_cycles, counters);
    }
    network.travelling.insert(network.travelling.end(), network.sent.begin(), network.sent.end());
    if (!network.travelling.empty()) {
        deliver(network, receivers, end, counters);
    }
}

/// The sender that comes first, and so wins a tie, changes from epoch to epoch.
void Interconnect::collect(Network& network, std::span<Port> senders) {
    network.sent.clear();
    const std::size_t first = std::min(network.epochs++ % network.senders, senders.size());
    for (const std::span<Port> part : {senders.subspan(first), senders.first(first)}) {
        for (Port& sender : part) {
            if (!sender.outbox_.empty()) {
                network.sent.insert(network.sent.end(), sender.outbox_.begin(),
                                    sender.outbox_.end());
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
                           LaunchCounters counters) const {
    sort_by_time(network, network.travelling, from);
    for (Packet& packet : network.sorted) {
        Port& receiver = receivers[packet.to];
        if (!config_.ideal) {
            const Cycle first_flit = std::max(packet.time, receiver.in_free_at_);
            (counters[packet.launch].*network.counters).queue_cycles += first_flit - packet.time;
            // A bulk copy's lines enter shared memory whole, and its own unit sets their pace.
            receiver.in_free_at_ =
                first_flit + (packet.is_bulk && &network == &replies_ ? 1 : packet.flits);
            packet.time = receiver.in_free_at_ - 1;
        }
        receiver.inbox_.push(packet);
    }
}

/// A counting sort into `sorted`, of the packets within one latency of `from`. The rest stay.
void Interconnect::sort_by_time(Network& network, std::vector<Packet>& packets, Cycle from) const {
    std::vector<std::uint32_t>& positions = network.positions;
    const Cycle span = config_.latency_cycles;
    positions.assign(config_.latency_cycles + 2, 0);
    for (const Packet& packet : packets) {
        ++positions[static_cast<std::size_t>(std::min(packet.time - from, span)) + 1];
    }
    std::partial_sum(positions.begin(), positions.end(), positions.begin());
    network.sorted.resize(positions[config_.latency_cycles]);
    std::size_t kept = 0;
    for (const Packet& packet : packets) {
        if (packet.time - from < span) {
            network.sorted[positions[static_cast<std::size_t>(packet.time - from)]++] = packet;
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
    return bytes + remote_.footprint();
}

}  // namespace warpscope
