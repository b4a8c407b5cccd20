#include "memory/partition.h"

#include <algorithm>
#include <utility>

#include "support/host_vectors.h"
#include "support/random.h"

namespace warpscope {
namespace {

/// A GPU with a larger L2 has more state than the host's cache holds.
constexpr std::uint32_t kMostWarmL2Bytes = 1U << 20;

}  // namespace

Partition::Partition(const GpuConfig& config, unsigned channel, bool trace_dram, std::uint64_t seed)
    : core_mhz_(config.chip.clock_mhz),
      dram_mhz_(config.dram.clock_mhz),
      controller_latency_(config.dram.controller_latency_cycles),
      is_cold_(config.l2.size_bytes > kMostWarmL2Bytes),
      dram_(config, trace_dram, Random(seed + 2).next() + channel) {
    for (unsigned index = 0; index < config.l2.slices_per_channel; ++index) {
        slices_.emplace_back(config, channel, index, seed);
    }
}

void Partition::advance(Cycle end, std::span<Port> ports, LaunchCounters counters,
                        bool tick_everything, std::span<const LaunchCounters> of_slices) {
    if (reached_ >= end) {
        return;
    }
    const auto advance_to = [&](Cycle stop) {
        const auto is_idle = [&](const L2Slice& slice) {
            return slice.is_idle(stop, ports[slice.number()]);
        };
        for (;;) {
            if (dram_.is_idle() && std::ranges::all_of(slices_, is_idle)) {
                reached_ = stop;
            }
            // What the channel has yet to do brings no fill before this.
            const Cycle known = reached_ + std::min(stop - reached_, controller_latency_);
            for (std::size_t index = 0; index < slices_.size(); ++index) {
                if (L2Slice& slice = slices_[index]; slice.reached() < known) {
                    slice.advance(known, reached_, ports[slice.number()],
                                  of_slices.empty() ? counters : of_slices[index]);
                }
            }
            if (reached_ == stop) {
                break;
            }
            advance_channel(stop, counters);
        }
        for (L2Slice& slice : slices_) {
            slice.settle(stop, ports[slice.number()]);
        }
    };
    on_best_instructions([&] {
        if (kCanPrefetch && is_cold_) {
            for (const L2Slice& slice : slices_) {
                slice.prefetch(ports[slice.number()], end);
            }
        }
        while (reached_ < end) {
            advance_to(tick_everything ? reached_ + 1 : end);
        }
    });
}

/// In each cycle the controller takes requests, and then issues commands. It cannot pass a slice
/// that has no request waiting, since that may yet make one.
inline void Partition::advance_channel(Cycle end, LaunchCounters counters) {
    for (const L2Slice& slice : slices_) {
        end = slice.next_offer() == kNever ? std::min(end, slice.reached()) : end;
    }
    end = std::max(end, reached_);
    for (Cycle from = reached_;;) {
        Cycle offer = kNever;
        for (const L2Slice& slice : slices_) {
            offer = std::min(offer, slice.next_offer());
        }
        bool is_full = !dram_.has_room();
        Cycle stop = is_full ? end : std::min(std::max(from, offer), end);
        DramChannel::Clock clock = clock_at(stop);
        for (DramChannel::Clock at = 0; (at = dram_.next_command()) < clock;) {
            const DramRequest* done = dram_.issue(counters[dram_.next_launch()].dram);
            if (done == nullptr) {
                continue;
            }
            if (!done->write) {
                slices_[done->slice].add_fill(*done,
                                              cycle_of(dram_.data_end()) + controller_latency_);
            }
            if (std::exchange(is_full, false)) {
                stop = std::min(std::max(cycle_of(at) + 1, offer), end);
                clock = clock_at(stop);
            }
        }
        if (stop == end) {
            reached_ = end;
            return;
        }
        end = std::min(end, hand_over(stop, clock));
        from = stop + 1;
    }
}

/// Takes a request from each slice in turn, while there is room. Returns how far the channel may
/// now go, for the sake of the slices that it has left with none.
inline Cycle Partition::hand_over(Cycle now, DramChannel::Clock clock) {
    const std::size_t count = slices_.size();
    Cycle limit = kNever;
    for (std::size_t turn = 0, index = next_slice_; turn < count && dram_.has_room(); ++turn) {
        L2Slice& slice = slices_[index];
        index = index + 1 == count ? 0 : index + 1;
        if (slice.next_offer() <= now) {
            dram_.add(slice.take_dram_request(now), clock);
            next_slice_ = static_cast<unsigned>(index);
            limit = slice.next_offer() == kNever ? std::min(limit, slice.reached()) : limit;
        }
    }
    return std::max(limit, now + 1);
}

std::size_t Partition::footprint() const {
    std::size_t bytes = sizeof *this + dram_.footprint();
    for (const L2Slice& slice : slices_) {
        bytes += slice.footprint();
    }
    return bytes;
}

}  // namespace warpscope
