// The whole chip in one cycle: what each SM holds, and the requests on their way.
#pragma once

#include <cstdint>
#include <vector>

#include "counters/stall.h"
#include "reports/memory.h"
#include "reports/run.h"

namespace warpscope {

struct ChipReport {
    struct Block {
        Dim3 id;
        std::uint32_t launch = 0;
        Cycle age = 0;  ///< Since it arrived.
        unsigned first_slot = 0;
    };
    struct SmLoad {
        std::vector<Block> blocks = {};
        std::vector<Stall> warps = {};  ///< By slot, in the last cycle.
        unsigned gpc = 0;
        unsigned tpc = 0;
    };
    struct ChannelLoad {
        unsigned queued = 0;
        std::uint64_t open_banks = 0;
        std::uint64_t wanted_banks = 0;
    };

    std::vector<SmLoad> sms = {};
    std::vector<unsigned> slices = {};  ///< The requests at each.
    std::vector<ChannelLoad> channels = {};
    /// On the crossbar; an even sample if there are many.
    std::vector<InFlightRequest> travelling = {};
    unsigned travelling_in_all = 0;
    Progress progress = {};  ///< Of the launches under way, or else of the last that began.
};

}  // namespace warpscope
