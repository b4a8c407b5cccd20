// One launch as a whole: where its time went in the code, and what would change its occupancy.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "counters/stall.h"
#include "reports/run.h"

namespace warpscope {

struct Heat {
    Count instructions = 0;
    Count active_lanes = 0;
    Count stalled = 0;  ///< Warp-cycles in which the warp could not have issued.
    Count branches = 0;
    Count divergent_branches = 0;
    Count requests = 0;  ///< To global memory.
    Count sectors = 0;
    Count conflicts = 0;
    Stall worst = Stall::Issued;
    double charged = 0;  ///< Warp-cycles that it costs, its own warp's and those that it holds up.
};

struct LineHeat {
    std::string file;
    std::uint32_t line = 0;
    Heat heat = {};
};

/// Occupancy as one of a block's needs changes and the others stay.
struct OccupancyCurve {
    double current = 0;
    std::vector<double> values = {};
    std::vector<double> percents = {};
};

/// One link of the memory chart, and the level at its far end.
struct LinkTraffic {
    Bytes read = 0;
    Bytes written = 0;
    double peak_share = 0;  ///< Of the cycles after the launch's latency.
    Count lookups = 0;      ///< In the cache, or for DRAM in the row buffers.
    Count hits = 0;
};

struct MemoryTraffic {
    LinkTraffic l1;      ///< Global and local memory, in whole sectors.
    LinkTraffic shared;  ///< A wavefront counts as a word of every bank, and as read.
    LinkTraffic l2;      ///< Likewise all as read.
    LinkTraffic dram;
    LinkTraffic host;      ///< The kernel's own accesses, and not copies.
    LinkTraffic constant;  ///< Only its look-ups, as for the next.
    LinkTraffic texture;
};

struct Analysis {
    std::vector<LineHeat> lines = {};
    std::vector<Heat> instructions = {};  ///< By PC.
    Heat total = {};
    Occupancy occupancy = {};
    double achieved_occupancy = 0;
    std::array<OccupancyCurve, 3> curves = {};  ///< Threads, registers, and KiB of shared memory.
    MemoryTraffic traffic = {};
};

}  // namespace warpscope
