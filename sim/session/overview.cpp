#include "session/overview.h"

#include <algorithm>

#include "gpu/timed_machine.h"

namespace warpscope {
namespace {

constexpr std::size_t kMaxSamples = 2048;
constexpr std::size_t kSamplesPerTotal = 8;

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
    totals_.watch(gpu);
    if (states_.size() % kSamplesPerTotal == 0) {
        totals_.add(gpu);
    }
    if (states_.size() == kMaxSamples) {
        keep_every_other(states_);
        keep_every_other(in_flight_);
        totals_.thin();
        interval_ *= 2;
    }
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

}  // namespace warpscope
