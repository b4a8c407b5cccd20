#include "gpu/repeats.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

/// It lasts for 15 launches that are like the timed one, or for 255 that have the same arguments
/// and the very same counts.
constexpr unsigned kFullTrust = 255;
constexpr unsigned kTrustForLikeWork = 17;
constexpr std::size_t kMostAgreeing = 16;

/// Within 3%.
bool near(Count a, Count b) {
    return std::max(a, b) - std::min(a, b) <= std::max(a, b) / 32;
}

/// Within 6%, since a few blocks vary more than a launch.
bool roughly(Count a, Count b) {
    return std::max(a, b) - std::min(a, b) <= std::max(a, b) / 16;
}

bool same_work(const InstructionCounters& a, const InstructionCounters& b,
               bool (*match)(Count, Count)) {
    return match(a.warp_instructions, b.warp_instructions) &&
           match(a.global.load_sectors, b.global.load_sectors) &&
           match(a.global.store_sectors, b.global.store_sectors) &&
           match(a.global.atomic_conflicts, b.global.atomic_conflicts) &&
           match(a.shared.wavefronts, b.shared.wavefronts);
}

bool same_work(const Counters& one, const Counters& other, bool (*match)(Count, Count) = near) {
    return one.instructions.size() == other.instructions.size() &&
           same_work(one.total(), other.total(), match);
}

bool same_under(const std::vector<std::byte>& mask, const std::vector<std::byte>& one,
                const std::vector<std::byte>& other) {
    for (std::size_t at = 0; at < std::min({mask.size(), one.size(), other.size()}); ++at) {
        if (((one[at] ^ other[at]) & mask[at]) != std::byte{0}) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::string Repeats::key_of(const LaunchResult& launch) {
    return fmt::format("{} {} {} {} {} {} {} {} {} {}", launch.kernel().name, launch.grid.x,
                       launch.grid.y, launch.grid.z, launch.block.x, launch.block.y, launch.block.z,
                       launch.shared_bytes, launch.occupancy.blocks_per_sm,
                       launch.occupancy.shared_bytes_per_sm);
}

/// Launches of other streams might have overlapped.
bool Repeats::expects(const LaunchResult& launch) const {
    const auto known = histories_.find(key_of(launch));
    if (launch.stream != 0 || known == histories_.end() || known->second.trust == 0) {
        return false;
    }
    // Equal counts do not show that it goes to the same places.
    return std::ranges::any_of(known->second.agreeing, [&](const Timed& timed) {
        return same_under(known->second.steering.parameters, timed.parameters, launch.parameters);
    });
}

bool Repeats::knows_probes_of(const LaunchResult& launch, const Counters& probes) const {
    return same_work(history_of(launch).probes, probes.total(), roughly);
}

bool Repeats::accept(const LaunchResult& launch, const Counters& done) {
    History& history = histories_.at(key_of(launch));
    const bool fits = same_work(history.last.counters, done);
    const bool is_identical =
        launch.parameters == history.agreeing.back().parameters &&
        same_work(history.last.counters, done, [](Count a, Count b) { return a == b; });
    history.trust -=
        fits ? std::min(history.trust, is_identical ? 1 : kTrustForLikeWork) : history.trust;
    return fits;
}

Count Repeats::most_work(const LaunchResult& launch) const {
    const Count work = model_for(launch).counters.total().warp_instructions;
    return work + work / 16;
}

void Repeats::note_probes(const LaunchResult& launch, const Counters& probes) {
    if (launch.stream == 0) {
        histories_[key_of(launch)].probes = probes.total();
    }
}

void Repeats::note_timed(const LaunchResult& launch) {
    History& history = histories_[key_of(launch)];
    const auto differs = [&](const Timed& timed) {
        return !near(timed.cycles + launch.latency, launch.cycles);
    };
    // Where the host's memory lies, and what of it the host has touched, shows in no count.
    const bool is_model = launch.counters.link == LinkCounters();
    const bool agrees = is_model && !history.agreeing.empty() &&
                        !differs(history.agreeing.back()) &&
                        same_work(history.last.counters, launch.counters);
    std::erase_if(history.agreeing, [&](const Timed& timed) {
        return !agrees || differs(timed) || timed.parameters == launch.parameters;
    });
    if (history.agreeing.size() == kMostAgreeing) {
        history.agreeing.erase(history.agreeing.begin());
    }
    if (is_model) {
        history.agreeing.push_back({launch.parameters, launch.busy_cycles()});
    }
    if (agrees && !std::exchange(history.knows_steering, true)) {
        history.steering = find_steering_inputs(launch.kernel());
    }
    history.last = {launch.busy_cycles(), launch.counters};
    history.trust = agrees ? kFullTrust : 0;
}

}  // namespace warpscope
