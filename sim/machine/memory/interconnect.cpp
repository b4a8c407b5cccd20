#include "memory/interconnect.h"

#include "memory/address_map.h"
#include "support/host_vectors.h"

namespace warpscope {
namespace {

/// Beyond what any slice can take in the longest round trip. It only bounds the host's memory.
constexpr std::uint32_t kIdealCredits = 16384;

}  // namespace

Port::Port(const InterconnectConfig& config)
    : credits_(config.ideal ? kIdealCredits : config.queue_packets), ideal_(config.ideal) {
    for (unsigned sectors = 0; sectors <= kAllSectors; ++sectors) {
        const unsigned flits = divide_up(count_sectors(sectors) * kSectorBytes, config.flit_bytes);
        flits_for_[sectors] = static_cast<std::uint8_t>(std::max(flits, 1U));
    }
}

Interconnect::Interconnect(const GpuConfig& config)
    : config_(config.interconnect),
      far_cycles_(config.l2.far_cycles),
      sm_ports_(config.sm.count, Port(config_)),
      slice_ports_(AddressMap(config).slices(), Port(config_)),
      requests_(make_network(&Counters::requests, &Packet::from,
                             config_.ideal ? 0 : config_.tpc_request_flits, sm_ports_.size())),
      replies_(make_network(&Counters::replies, &Packet::to,
                            config_.ideal ? 0 : config_.gpc_reply_flits, slice_ports_.size())),
      remote_(config) {
    const Clusters clusters(config);
    requests_.link_free_at.resize(clusters.tpcs());
    replies_.link_free_at.resize(clusters.gpcs());
    for (unsigned sm = 0; sm < config.sm.count; ++sm) {
        requests_.link_of.push_back(static_cast<std::uint16_t>(clusters.tpc_of(sm)));
        replies_.link_of.push_back(static_cast<std::uint16_t>(clusters.gpc_of(sm)));
    }
}

Interconnect::Network Interconnect::make_network(NetworkCounters Counters::*counters,
                                                 std::uint16_t Packet::*sm,
                                                 std::uint32_t link_flits, std::size_t senders) {
    return {counters, sm, link_flits != 0, Divisor(std::max(link_flits, 1U)), senders};
}

void Interconnect::route_requests(std::size_t sms, Cycle start, Cycle end,
                                  LaunchCounters counters) {
    on_best_instructions([=, this] {
        route(requests_, std::span(sm_ports_).first(sms), slice_ports_, start, end, counters);
    });
}

void Interconnect::route_replies(std::size_t sms, Cycle start, Cycle end, LaunchCounters counters) {
    on_best_instructions([=, this] {
        route(replies_, slice_ports_, std::span(sm_ports_).first(sms), start, end, counters);
    });
}

void Interconnect::return_credits(std::span<Port> senders, std::span<Port> receivers) {
    for (Port& receiver : receivers) {
        if (const std::uint32_t taken = receiver.taken_; taken != 0) {
            for (std::uint32_t i = 0; i < taken; ++i) {
                ++senders[receiver.inbox_[i].from].credits_;
            }
            receiver.inbox_.pop(taken);
            receiver.taken_ = 0;
        }
    }
}

/// The sender that comes first, and so wins a tie, changes from epoch to epoch. The packets stay
/// where they are until the senders next send.
template <class Visit>
void Interconnect::collect(Network& network, std::span<Port> senders, Visit visit) {
    const std::size_t first = std::min(network.epochs % network.senders, senders.size());
    for (const std::span<Port> part : {senders.subspan(first), senders.first(first)}) {
        for (Port& sender : part) {
            if (!sender.outbox_.empty()) {
                // A ring that is only ever cleared is in one piece.
                for (SentPacket& sent : std::span(&sender.outbox_.front(), sender.outbox_.size())) {
                    visit(sent);
                }
                sender.outbox_.clear();
            }
        }
    }
}

void Interconnect::route(Network& network, std::span<Port> senders, std::span<Port> receivers,
                         Cycle start, Cycle end, LaunchCounters counters) {
    return_credits(senders, receivers);
    std::size_t sent_count = 0;
    for (const Port& sender : senders) {
        sent_count += sender.outbox_.size();
    }
    const std::uint32_t latency = config_.latency_cycles;
    // Sets each packet's time to that of its arrival, and hands it on.
    const auto cross = [&](auto hand_on) {
        const auto depart = [&](SentPacket& sent, Cycle at_link) {
            NetworkCounters& own = counters[sent.packet.launch].*network.counters;
            ++own.packets;
            own.flits += sent.flits;
            own.queue_cycles += sent.waited + at_link;
            own.cluster_cycles += at_link;
            sent.packet.time += at_link + latency + (sent.packet.far ? far_cycles_ : 0);
            hand_on(sent);
        };
        if (!network.has_links) {
            collect(network, senders, [&](SentPacket& sent) { depart(sent, 0); });
        } else if (sent_count != 0) {
            network.by_departure.begin(start, latency, sent_count);
            collect(network, senders, [&](SentPacket& sent) { network.by_departure.add(sent); });
            for (SentPacket* sent : network.by_departure.finish().within) {
                depart(*sent, wait_for_link(network, *sent));
            }
        }
    };

    if (&network == &requests_ && remote_.is_in_use()) [[unlikely]] {
        network.spare.clear();
        cross([&](const SentPacket& sent) { network.spare.push_back(sent); });
        remote_.delay(network.spare, end + latency, counters);
        network.travelling.insert(network.travelling.end(), network.spare.begin(),
                                  network.spare.end());
        sent_count = 0;
    }
    if (sent_count != 0 || !network.travelling.empty()) {
        network.by_arrival.begin(end, latency, sent_count + network.travelling.size());
        for (SentPacket& sent : network.travelling) {
            network.by_arrival.add(sent);
        }
        cross([&](SentPacket& sent) { network.by_arrival.add(sent); });
        deliver(network, receivers, counters);
    }
    ++network.epochs;
}

Cycle Interconnect::wait_for_link(Network& network, const SentPacket& sent) {
    Cycle& free_at = network.link_free_at[network.link_of[sent.packet.*network.sm]];
    const Cycle ready = sent.packet.time * network.link_flits.value();
    const Cycle first_flit = std::max(free_at, ready);
    free_at = first_flit + sent.flits;
    return static_cast<std::uint32_t>(first_flit - ready) / network.link_flits;
}

/// Hands over only what arrives in the coming epoch, since a later packet may yet be overtaken.
void Interconnect::deliver(Network& network, std::span<Port> receivers,
                           LaunchCounters counters) const {
    const TimeSort::Sorted sorted = network.by_arrival.finish();
    const bool has_ports = !config_.ideal;
    const bool is_reply = &network == &replies_;
    const auto own = network.counters;
    for (const SentPacket* sent : sorted.within) {
        const Packet& packet = sent->packet;
        Port& receiver = receivers[packet.to];
        Cycle arrival = packet.time;
        if (has_ports) {
            const Cycle first_flit = std::max(arrival, receiver.in_free_at_);
            (counters[packet.launch].*own).queue_cycles += first_flit - arrival;
            // A bulk copy's lines enter shared memory whole, and its own unit sets their pace.
            arrival = first_flit + (packet.is_bulk && is_reply ? 0 : sent->flits - 1);
            receiver.in_free_at_ = arrival + 1;
        }
        receiver.next_arrival_ = receiver.inbox_.empty() ? arrival : receiver.next_arrival_;
        receiver.inbox_.push(packet).time = arrival;
    }
    network.spare.clear();
    for (const SentPacket* sent : sorted.later) {
        network.spare.push_back(*sent);
    }
    network.travelling.swap(network.spare);
}

std::size_t Interconnect::footprint() const {
    std::size_t bytes =
        (requests_.travelling.size() + replies_.travelling.size()) * sizeof(SentPacket);
    for (const std::vector<Port>* ports : {&sm_ports_, &slice_ports_}) {
        for (const Port& port : *ports) {
            bytes += sizeof port + port.inbox_.footprint() + port.outbox_.footprint();
        }
    }
    return bytes + remote_.footprint();
}

}  // namespace warpscope
