// What every stage of an SM is given as it ticks: the time, device memory and the counters.
#pragma once

#include "functional/core.h"

namespace warpscope {

class RemoteMemory;

/// Short ways to what a launch has on this SM, for the length of one turn.
struct alignas(64) LaunchLinks {
    Core* core;
    Counters* counters;
    InstructionCounters* by_pc;
    const Instruction* code;
    const Row* rows;  ///< Of slot 0.
    std::size_t rows_per_warp;
};

struct SmContext : StepContext {
    LaunchCounters launches;
    std::array<LaunchLinks, kLaunchTags> links;  ///< By tag, for the resident launches only.
    std::size_t sms_in_use = 1;
    const RemoteMemory* remote = nullptr;
    Count blocks_waiting = 0;
    bool warps_are_cold = false;  ///< In the host's cache, after the other SMs' turns.

    // NOLINTNEXTLINE(*-member-init): the links are written before use.
    SmContext(const DeviceMemory& device, LaunchCounters by_tag)
        : StepContext(device, by_tag[0]), launches(by_tag) {
        is_timed = true;
    }
};

}  // namespace warpscope
