#include "gpu/repeats.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpscope {
namespace {

/// It lasts for 15 launches that are like the timed one, or for 255 that have the same arguments
/// and the very same counts.
constexpr unsigned kFullTrust = 255;
constexpr unsigned kTrustForLikeWork = 17;

/// Within 3%.
bool near(Count a, Count b) {
    return std::max(a, b) - std::min(a, b) <= std::max(a, b) / 32;
}

bool same_work(const Counters& one, const Counters& other, bool (*match)(Count, Count) = near) {
    const InstructionCounters a = one.total();
    const InstructionCounters b = other.total();
    return one.instructions.size() == other.instructions.size() &&
           match(a.warp_instructions, b.warp_instructions) &&
           match(a.global.load_sectors, b.global.load_sectors) &&
           match(a.global.store_sectors, b.global.store_sectors) &&
           match(a.global.atomic_conflicts, b.global.atomic_conflicts) &&
           match(a.shared.wavefronts, b.shared.wavefronts);
}

}  // namespace

std::string Repeats::key_of(const LaunchResult& launch) {
    return fmt::format("{} {} {} {}", launch.kernel().name, launch.grid.volume(),
                       launch.block.volume(), launch.shared_bytes);
}

bool Repeats::expects(const LaunchResult& launch) const {
    const auto known = histories_.find(key_of(launch));
    return known != histories_.end() && known->second.trust != 0;
}

const Stretch* Repeats::model_for(const LaunchResult& launch, const Counters& done) {
    History& history = histories_.at(key_of(launch));
    const bool fits = same_work(history.last.counters, done);
    const bool is_identical =
        launch.parameters == history.parameters &&
        same_work(history.last.counters, done, [](Count a, Count b) { return a == b; });
    history.trust -=
        fits ? std::min(history.trust, is_identical ? 1 : kTrustForLikeWork) : history.trust;
    return fits ? &history.last : nullptr;
}

Count Repeats::most_work(const LaunchResult& launch) const {
    const Count work = histories_.at(key_of(launch)).last.counters.total().warp_instructions;
    return work + work / 16;
}

void Repeats::note_timed(const LaunchResult& launch) {
    History& history = histories_[key_of(launch)];
    const bool agrees = near(history.last.cycles + launch.latency, launch.cycles) &&
                        same_work(history.last.counters, launch.counters);
    history = {{launch.busy_cycles(), launch.counters}, launch.parameters, agrees ? kFullTrust : 0};
}

}  // namespace warpscope
