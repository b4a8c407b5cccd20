// How the load/store unit serves its usual requests, and takes their replies. This is a header so
// that it is compiled into the SM's loop.
#pragma once

#include <algorithm>
#include <utility>

#include "sm/load_store_unit.h"

namespace warpscope {

inline Packet LoadStoreUnit::packet_of(const Request& request, Cycle now) const {
    const MemoryAccess& access = accesses_[request.token];
    return {.time = now,
            .line = request.line,
            .token = request.token,
            .words = request.detail,
            .kind = request.kind,
            .sectors = request.sectors,
            .repeats = request.repeats,
            .launch = request.launch,
            .slot = static_cast<std::uint8_t>(access.slot),
            .pc = access.address};
}

inline L1Cache& LoadStoreUnit::cache_for(Kind kind) {
    if (kind == Kind::Fill) [[likely]] {
        return l1_;
    }
    return kind == Kind::Constant ? constant_ : texture_;
}

inline void LoadStoreUnit::answer(std::uint32_t token, Cycle ready) {
    MemoryAccess& access = accesses_[token];
    access.ready = std::max(access.ready, ready);
    if (--access.unanswered == 0) {
        complete(token);
    }
}

inline void LoadStoreUnit::complete(std::uint32_t token) {
    const MemoryAccess& access = accesses_[token];
    if (token == watched_.token && watched_.ready == kNever) {
        watched_.ready = access.ready;
    }
    completed_.push_back(token);
}

inline void LoadStoreUnit::note_outcome(const Request& request, L1Cache::Outcome outcome,
                                        Cycle now) {
    // One queue's progress can bring in the line, or join the miss, that the other waits on.
    blocked_ = 0;
    const MemoryAccess& access = accesses_[request.token];
    if (outcome == L1Cache::Outcome::Hit) {
        answer(request.token, now + access.latency);
    } else if (request.kind <= Kind::Load) {
        missed_at_[access.slot] = now;
    }
}

/// Fills in the packet of a miss.
inline void LoadStoreUnit::ask_for(Packet& packet, const Request& request, SectorMask sectors,
                                   std::uint32_t mshr, Cycle now) const {
    packet = packet_of(request, now);
    packet.sectors = sectors;
    packet.words = mshr;
    requests_.address(packet);
}

/// The usual request. Returns false if it must stay where it is.
WARPSCOPE_INLINE bool LoadStoreUnit::load(const Request& request, Cycle now, Port& port,
                                          CacheCounters& counters) {
    const auto fetch = [&](SectorMask sectors, std::uint32_t mshr) {
        // If nothing can join the miss queue behind it in this cycle, it goes straight out.
        const bool goes_out = request.cycles != 0 && requests_.empty() &&
                              port.next_departure() <= now && pipes_[1].queue.empty();
        ask_for(goes_out ? port.depart(0, 0, now) : requests_.push_awaited(), request, sectors,
                mshr, now);
    };
    const L1Cache::Outcome outcome = l1_.load(
        request.line, request.sectors, request.token, requests_, counters,
        [&] { return packet_of(request, now); }, fetch);
    if (outcome == L1Cache::Outcome::Refused) {
        counters.replays += std::exchange(pipes_[0].replayed, true) ? 0 : 1;
        return false;
    }
    pipes_[0].replayed = false;
    note_outcome(request, outcome, now);
    return true;
}

WARPSCOPE_INLINE bool LoadStoreUnit::serve(unsigned index, Cycle now, Port& port,
                                           LaunchCounters counters) {
    Pipe& pipe = pipes_[index];
    const Request& request = pipe.queue.front();
    bool is_served = true;
    if (index == 0 && request.route == Route::Load) {
        is_served = load(request, now, port, counters[request.launch].l1);
    } else if (request.route == Route::Banks) {
        answer(request.token, now + request.detail - 1 + config_->shared.latency_cycles);
    } else {
        is_served = access_cache(index, now, counters);
    }
    if (!is_served) {
        blocked_ |= 1U << index;
        return false;
    }
    pipe.free_at = now + request.cycles;
    pipe.instructions -= request.last ? 1 : 0;
    pipe.queue.pop();
    if (kCanPrefetch && is_cold_ && pipe.queue.size() >= kLookAhead) {
        l1_.prefetch_load(pipe.queue[kLookAhead - 1].line);
    }
    return true;
}

inline Cycle LoadStoreUnit::due_of(unsigned index) const {
    const Pipe& pipe = pipes_[index];
    return pipe.queue.empty() || (blocked_ >> index & 1) != 0 ? kNever : pipe.free_at;
}

inline void LoadStoreUnit::send(Cycle now, Port& port) {
    while (requests_.next_send(port) <= now) {
        if (requests_.is_full()) {
            unblock();
        }
        requests_.send(port, now);
    }
}

/// While a request could be set aside, the scheduler may change its mind in any cycle.
WARPSCOPE_INLINE void LoadStoreUnit::tick(Cycle now, Port& port, LaunchCounters counters) {
    if (due_ <= now) {
        blocked_ = has_unsent() ? 0 : blocked_;
        while (due_of(0) <= now && serve(0, now, port, counters)) {
        }
        due_ = due_of(0);
        if (!pipes_[1].queue.empty() || has_unsent()) [[unlikely]] {
            serve_others(now, port, counters);
        }
    }
    send(now, port);
}

WARPSCOPE_INLINE void LoadStoreUnit::receive(const Packet& reply, Cycle now,
                                             LaunchCounters counters) {
    const auto serve_waiter = [&](std::uint32_t token) {
        answer(token, now + accesses_[token].latency);
    };
    if (reply.kind < Kind::Code) {
        cache_for(reply.kind).fill(reply, now, requests_, counters[reply.launch], serve_waiter);
        if (reports_events_) [[unlikely]] {
            note_eviction();
        }
        unblock();
    } else {
        serve_waiter(reply.token);
    }
}

/// Of the queue's requests, only an instruction's last can complete it or make room for another.
inline Cycle LoadStoreUnit::run_alone(Cycle from, Cycle end, Port& port, LaunchCounters counters) {
    if (is_observed() || replay_capacity_ != 0 || !pipes_[1].queue.empty()) {
        return std::min(std::max(from, std::min(port.next_arrival(), next_event(port))), end);
    }
    for (Cycle now = from;; ++now) {
        now = std::max(now, std::min(port.next_arrival(), next_event(port)));
        if (now >= end) {
            return end;
        }
        while (port.next_arrival() <= now) {
            if (port.peek().in_background()) {
                return now;
            }
            receive(port.take(), now, counters);
        }
        if (!completed_.empty()) {
            return now;
        }
        for (; due_ <= now; due_ = due_of(0)) {
            if (pipes_[0].queue.front().last) {
                return now;
            }
            serve(0, now, port, counters);
        }
        send(now, port);
    }
}

}  // namespace warpscope
