#include "gpu/watchdog.h"

#include <fmt/core.h>

#include "functional/diagnosis.h"
#include "functional/livelock.h"
#include "support/advice.h"

namespace warpscope {

/// Whether the other warps only spin, as they did at the last attempt, while these went on waiting.
bool Watchdog::starves(std::span<const Core* const> cores, const DeviceMemory& memory,
                       const Starved& starved_for) {
    const std::vector<WarpMask> starved = starved_for((quiet_checks_ / 2 + 1) * kInterval);
    const bool starving =
        std::ranges::any_of(starved, std::identity()) && is_livelocked(cores, memory, starved);
    return std::exchange(was_starving_, starving) && starving;
}

std::optional<Fault> Watchdog::check(Cycle time, Cycle cycles, const Counters& counters,
                                     std::span<const Core* const> cores, const DeviceMemory& memory,
                                     const Starved& starved_for) {
    next_check_ = time + kInterval;
    const Count instructions = counters.total().warp_instructions;
    if (std::exchange(instructions_, instructions) != instructions) {
        cycles_at_issue_ = cycles;
    }
    if (counters.finished_warps != finished_warps_) {
        finished_warps_ = counters.finished_warps;
        instructions_at_finish_ = instructions;
        quiet_checks_ = 0;
        was_starving_ = false;
        return std::nullopt;
    }
    // Ever rarer attempts keep the proof's cost small in a long kernel.
    if (std::has_single_bit(++quiet_checks_) && is_livelocked(cores, memory)) {
        const bool all_wait =
            all_await_mbarriers(cores, 2) || std::ranges::all_of(cores, [](const Core* core) {
                return core->resident() == core->at_barrier();
            });
        return stopped_run(cores, all_wait ? kAllAtBarriers
                                           : "endless loop: every warp waits or repeats itself, "
                                             "and none changes memory");
    }
    if (limits_ && all_await_mbarriers(cores, kMaxFailedTests)) {
        return stopped_run(
            cores, fmt::format("probably a {}. {}", kAllAtBarriers, advice::kReplaceCycleLimit));
    }
    if (starved_for && quiet_checks_ > 2 && std::has_single_bit(quiet_checks_) &&
        starves(cores, memory, starved_for)) {
        return stopped_run(cores,
                           "starvation: the warps that issue only spin, and the scheduler lets "
                           "none of the others issue. Try the rr or the adaptive scheduler");
    }
    if (limits_ && instructions - instructions_at_finish_ >= kMaxQuietInstructions) {
        return stopped_run(cores,
                           fmt::format("probably an endless loop: no warp has finished for {}. {}",
                                       counted(kMaxQuietInstructions, "warp instruction"),
                                       advice::kReplaceCycleLimit));
    }
    if (limits_ && cycles - cycles_at_issue_ >= kMaxIdleCycles) {
        return stopped_run(cores, "no warp has issued for " + counted(kMaxIdleCycles, "cycle"));
    }
    return std::nullopt;
}

}  // namespace warpscope
