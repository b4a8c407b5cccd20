#include "gpu/watchdog.h"

#include <fmt/core.h>

#include "exec/diagnosis.h"
#include "exec/livelock.h"

namespace warpscope {

std::optional<Fault> Watchdog::check(Cycle time, Cycle cycles, const Counters& counters,
                                     std::span<const Core* const> cores,
                                     const DeviceMemory& memory) {
    next_check_ = time + kInterval;
    const Count instructions = counters.total().warp_instructions;
    if (counters.finished_warps != finished_warps_) {
        finished_warps_ = counters.finished_warps;
        cycles_at_finish_ = cycles;
        instructions_at_finish_ = instructions;
        quiet_checks_ = 0;
        return std::nullopt;
    }
    // Ever rarer attempts keep the proof's cost small in a long kernel.
    if (std::has_single_bit(++quiet_checks_) && is_livelocked(cores, memory)) {
        return stopped_run(cores,
                           "endless loop: every warp waits or repeats itself, and none "
                           "changes memory");
    }
    const bool too_long = cycles - cycles_at_finish_ >= kMaxQuietCycles;
    if (limits_ && (too_long || instructions - instructions_at_finish_ >= kMaxQuietInstructions)) {
        return stopped_run(
            cores, fmt::format("probably an endless loop: no warp has finished for {}. "
                               "Give --max-cycles to replace this limit",
                               too_long ? counted(kMaxQuietCycles, "cycle")
                                        : counted(kMaxQuietInstructions, "warp instruction")));
    }
    return std::nullopt;
}

}  // namespace warpscope
