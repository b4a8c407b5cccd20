// Tells a kernel that will not end from one that is merely long.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "functional/core.h"

namespace warpscope {

/// It goes by simulated quantities alone, so a run stops at the same place on every host.
class Watchdog {
public:
    /// The default limit, counted from the last time that any warp finished. It is on work, since
    /// one thread that waits for memory spends hundreds of cycles on an instruction. One thread
    /// that adds two arrays of 2^24 elements needs about a hundredth of it.
    static constexpr Count kMaxQuietInstructions = 10'000'000'000;
    /// A scheduler may hold every warp back, and no work is done then.
    static constexpr Cycle kMaxIdleCycles = 100'000'000;

    /// For warps that read a clock as they wait, which no proof can follow.
    static constexpr std::uint32_t kMaxFailedTests = 4096;
    static constexpr const char* kAllAtBarriers =
        "deadlock: every warp waits at a barrier, and nothing is on its way to complete one";

    /// For each core, the warps that have been ready for so many cycles and not issued.
    using Starved = std::function<std::vector<WarpMask>(Cycle cycles)>;

    /// With `limits` off, it stops only a kernel that it can prove endless.
    explicit Watchdog(bool limits) : limits_(limits) {}

    /// `time` is in cycles, or in warp instructions for a functional run.
    bool is_due(Cycle time) const { return time >= next_check_; }

    /// The cores must have nothing to commit, and no room for a block that is waiting.
    std::optional<Fault> check(Cycle time, Cycle cycles, const Counters& counters,
                               std::span<const Core* const> cores, const DeviceMemory& memory,
                               const Starved& starved_for = {});

private:
    static constexpr Cycle kInterval = 16384;

    bool starves(std::span<const Core* const> cores, const DeviceMemory& memory,
                 const Starved& starved_for);

    bool limits_;
    bool was_starving_ = false;
    Cycle next_check_ = kInterval;
    Count quiet_checks_ = 0;
    Count finished_warps_ = 0;
    Count instructions_ = 0;  ///< At the last check.
    Cycle cycles_at_issue_ = 0;
    Count instructions_at_finish_ = 0;
};

}  // namespace warpscope
