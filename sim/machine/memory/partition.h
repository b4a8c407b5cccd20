// A memory partition: one DRAM channel, the L2 slices in front of it, and the clocks between them.
#pragma once

#include <span>
#include <vector>

#include "memory/l2_slice.h"
#include "memory/request_list.h"

namespace warpscope {

/// The slices and the channel do not go cycle by cycle together. Each in turn runs as far as it can
/// without hearing more from the others, which is mostly to the end of the epoch.
class alignas(64) Partition {
public:
    Partition(const GpuConfig& config, unsigned channel, bool trace_dram, std::uint64_t seed);

    /// Simulates the cycles still left before `end`. `ports` are those of all the GPU's slices.
    /// With `of_slices`, each slice counts in its own, and only the channel in `counters`.
    void advance(Cycle end, std::span<Port> ports, LaunchCounters counters, bool tick_everything,
                 std::span<const LaunchCounters> of_slices = {});

    L2Slice& slice(unsigned index) { return slices_[index]; }
    const DramChannel& dram() const { return dram_; }
    const L2Slice& slice(unsigned index) const { return slices_[index]; }
    ChannelReport report(Cycle now) const { return dram_.report(clock_at(now)); }
    void list_in_flight(RequestList& list) const;
    std::size_t footprint() const;

    void archive(auto& keep) { keep(slices_, dram_, reached_, next_slice_); }

private:
    void advance_channel(Cycle end, LaunchCounters counters);
    Cycle hand_over(Cycle now, DramChannel::Clock clock);

    /// The first DRAM clock that does not begin before core cycle `cycle`.
    DramChannel::Clock clock_at(Cycle cycle) const {
        return divide_up(cycle * dram_mhz_, core_mhz_);
    }
    /// The core cycle in which a DRAM clock begins.
    Cycle cycle_of(DramChannel::Clock clock) const { return clock * core_mhz_ / dram_mhz_; }

    std::uint64_t core_mhz_;
    std::uint64_t dram_mhz_;
    Cycle controller_latency_;
    bool is_cold_;  ///< In the host's cache, after the other parts' turns.
    std::vector<L2Slice> slices_;
    Cycle reached_ = 0;        ///< By the channel.
    unsigned next_slice_ = 0;  ///< The slices take turns at the controller.
    DramChannel dram_;
};

}  // namespace warpscope
