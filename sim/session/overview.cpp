#include "session/overview.h"

#include "gpu/timed_machine.h"

namespace warpscope {
namespace {

constexpr std::size_t kMaxSamples = 2048;
constexpr std::size_t kSamplesPerTotal = 8;

void add(Totals& totals, const Counters& counters) {
    const InstructionCounters sum = counters.total();
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        totals.stalls[stall] += sum.stalls[stall];
    }
    totals.warp_instructions += sum.warp_instructions;
    totals.l2_bytes += (counters.l2.accesses() + counters.l2.bypasses) * kSectorBytes;
    totals.dram_bytes += counters.dram.read_bytes + counters.dram.write_bytes;
}

template <class T>
void keep_every_other(std::vector<T>& items) {
    for (std::size_t i = 0; i < items.size() / 2; ++i) {
        items[i] = std::move(items[2 * i + 1]);
    }
    items.resize(items.size() / 2);
}

}  // namespace

void Overview::sample(const Gpu& gpu) {
    const unsigned slots = gpu.config().sm.warp_slots();
    std::vector<Stall>& states = states_.emplace_back();
    std::vector<InFlight>& in_flight = in_flight_.emplace_back();
    for (unsigned index = 0; const Sm* sm = gpu.machine()->sm(index); ++index) {
        in_flight.push_back(sm->inspect().in_flight(gpu.now()));
        for (unsigned slot = 0; slot < slots; ++slot) {
            states.push_back(sm->inspect().last_state(slot, gpu.now()).stall);
        }
    }
    if (states_.size() % kSamplesPerTotal == 0) {
        while (settled_launches_ < gpu.launch_count() &&
               gpu.launch_as_begun(settled_launches_).finished) {
            add(settled_, gpu.launch(settled_launches_++).counters);
        }
        series_.push_back(totals(gpu));
    }
    if (states_.size() == kMaxSamples) {
        keep_every_other(states_);
        keep_every_other(in_flight_);
        keep_every_other(series_);
        interval_ *= 2;
    }
}

Totals Overview::totals(const Gpu& gpu) const {
    Totals totals = settled_;
    totals.cycle = gpu.now();
    for (std::size_t index = settled_launches_; index < gpu.launch_count(); ++index) {
        add(totals, gpu.launch(index).counters);
    }
    return totals;
}

std::size_t Overview::nearest(Cycle cycle) const {
    return static_cast<std::size_t>(
        std::clamp<Cycle>((cycle + 1 + interval_ / 2) / interval_, 1, states_.size()) - 1);
}

InFlight Overview::in_flight(unsigned sm, Cycle cycle) const {
    return in_flight_.empty() || sm >= in_flight_[nearest(cycle)].size()
               ? InFlight()
               : in_flight_[nearest(cycle)][sm];
}

std::span<const Stall> Overview::states(unsigned sm, unsigned slots, Cycle cycle) const {
    if (states_.empty()) {
        return {};
    }
    const std::span<const Stall> all = states_[nearest(cycle)];
    const std::size_t first = std::size_t{sm} * slots;
    return first < all.size() ? all.subspan(first, slots) : std::span<const Stall>();
}

std::vector<Totals> Overview::series(const Gpu& gpu) const {
    std::vector<Totals> series(1);
    series.insert(series.end(), series_.begin(), series_.end());
    if (series.back().cycle < gpu.now()) {
        series.push_back(totals(gpu));
    }
    return series;
}

}  // namespace warpscope
