// The crossbar between SMs and L2 slices: one network for requests and another for replies.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "config/gpu_config.h"
#include "counters/counters.h"
#include "memory/clusters.h"
#include "memory/remote_memory.h"
#include "memory/request_list.h"
#include "memory/time_sort.h"
#include "reports/memory.h"
#include "support/bits.h"
#include "support/divisor.h"
#include "support/ring.h"

namespace warpscope {

/// Where an SM or a slice meets the crossbar. Within an epoch only its owner touches it. A packet
/// costs its sender a credit, which comes back once the receiver has taken the packet.
class alignas(64) Port {
public:
    explicit Port(const InterconnectConfig& config);

    /// The first cycle in which a packet can leave, as far as is known in this epoch.
    Cycle next_departure() const { return credits_ > 0 ? out_free_at_ : kNever; }

    /// `data` is the sectors that it carries.
    void send(const Packet& packet, SectorMask data, Cycle now) {
        (depart(data, static_cast<std::uint32_t>(now - packet.time), now) = packet).time = now;
    }
    /// Sends a packet for the caller to fill in, with `now` for its time.
    Packet& depart(SectorMask data, std::uint32_t waited, Cycle now) {
        const std::uint32_t flits = flits_for_[data];
        out_free_at_ = ideal_ ? now : now + flits;
        --credits_;
        SentPacket& sent = outbox_.push();
        sent.waited = waited;
        sent.flits = flits;
        return sent.packet;
    }
    /// For an owner that sends after the fact: it has sent all that could leave before `cycle`.
    void close_before(Cycle cycle) { out_free_at_ = std::max(out_free_at_, cycle); }

    Cycle next_arrival() const { return next_arrival_; }
    /// Visits the packets that arrive before `end`, or the first `most` of them.
    template <class Visit>
    void for_each_arrival(Cycle end, std::uint32_t most, Visit visit) const {
        most = taken_ + std::min(most, inbox_.size() - taken_);
        for (std::uint32_t i = taken_; i < most && inbox_[i].time < end; ++i) {
            visit(inbox_[i]);
        }
    }
    const Packet& peek() const { return inbox_[taken_]; }

    /// The reference holds until the epoch ends.
    const Packet& take() {
        const Packet& packet = inbox_[taken_++];
        next_arrival_ = inbox_[taken_].time | (taken_ == inbox_.size() ? kNever : 0);
        return packet;
    }

    void archive(auto& keep) {
        keep(credits_, out_free_at_, outbox_, inbox_, taken_, next_arrival_, in_free_at_);
    }

private:
    friend class Interconnect;

    std::uint32_t credits_;
    bool ideal_;
    std::array<std::uint8_t, kAllSectors + 1> flits_for_ = {};  ///< By the sectors of data.
    Cycle out_free_at_ = 0;
    Ring<SentPacket> outbox_;

    // The other network's half, which another thread may be routing.
    alignas(64) Ring<Packet> inbox_;
    std::uint32_t taken_ = 0;  ///< They stay in the inbox until their credits are returned.
    Cycle next_arrival_ = kNever;
    Cycle in_free_at_ = 0;
};

class Interconnect {
public:
    explicit Interconnect(const GpuConfig& config);

    Port& sm_port(unsigned sm) { return sm_ports_[sm]; }
    std::span<Port> slice_ports() { return slice_ports_; }
    /// Requests for the host's memory turn aside here.
    RemoteMemory& remote() { return remote_; }
    const RemoteMemory& remote() const { return remote_; }

    /// The two end the epoch from `start` to `end`, and may run at once. Each moves what was sent,
    /// and returns credits. Nothing sent in an epoch can arrive within it, because an epoch is no
    /// longer than the latency. Only the first `sms` SMs have ever been used.
    void route_requests(std::size_t sms, Cycle start, Cycle end, LaunchCounters counters);
    void route_replies(std::size_t sms, Cycle start, Cycle end, LaunchCounters counters);

    void list_in_flight(RequestList& list, Cycle now) const;
    std::size_t footprint() const;

    void archive(auto& keep) { keep(sm_ports_, slice_ports_, requests_, replies_, remote_); }

private:
    /// The request network or the reply network.
    struct alignas(64) Network {
        NetworkCounters Counters::*counters;
        std::uint16_t Packet::*sm;  ///< The packet's end at an SM.
        bool has_links;             ///< Whether a cluster's link limits it.
        Divisor link_flits;         ///< In a cycle.
        std::size_t senders;
        std::uint32_t epochs = 0;
        std::vector<std::uint16_t> link_of = {};  ///< By SM.
        std::vector<Cycle> link_free_at = {};     ///< In flit times.
        std::vector<SentPacket> travelling = {};  ///< Their times are those of arrival.

        // Kept only for their storage.
        TimeSort by_departure = {};
        TimeSort by_arrival = {};
        std::vector<SentPacket> spare = {};

        void archive(auto& keep) { keep(epochs, link_free_at, travelling); }
    };

    static Network make_network(NetworkCounters Counters::*counters, std::uint16_t Packet::*sm,
                                std::uint32_t link_flits, std::size_t senders);
    void route(Network& network, std::span<Port> senders, std::span<Port> receivers, Cycle start,
               Cycle end, LaunchCounters counters);
    static void return_credits(std::span<Port> senders, std::span<Port> receivers);
    template <class Visit>
    static void collect(Network& network, std::span<Port> senders, Visit visit);
    static Cycle wait_for_link(Network& network, const SentPacket& sent);
    void deliver(Network& network, std::span<Port> receivers, LaunchCounters counters) const;

    InterconnectConfig config_;
    Cycle far_cycles_;
    std::vector<Port> sm_ports_;
    std::vector<Port> slice_ports_;
    Network requests_;
    Network replies_;
    RemoteMemory remote_;
};

}  // namespace warpscope
