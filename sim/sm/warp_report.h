// A copy of one warp's state, for a person to look at.
#pragma once

#include <vector>

#include "exec/reconvergence_stack.h"
#include "trace/stall.h"

namespace warpscope {

struct BufferEntry {
    bool valid = false;
    Pc pc = 0;
    bool ready = false;  ///< Decoded, and clear of the scoreboard.
};

struct WarpReport {
    unsigned slot = 0;
    unsigned scheduler = 0;
    Dim3 block;
    unsigned index_in_block = 0;
    Stall stall = Stall::Vacant;      ///< In the last cycle simulated.
    LaneMask threads = 0;             ///< Lanes that were given a thread.
    LaneMask live = 0;                ///< Those that have not exited.
    std::vector<StackEntry> stack;    ///< Bottom first; the last entry runs. Empty after exit.
    std::vector<BufferEntry> buffer;  ///< The instruction buffer, next to issue first.
    unsigned pending_accesses = 0;    ///< Memory instructions in flight.
    std::uint32_t launch = 0;         ///< Its index, in the order in which launches began.
};

}  // namespace warpscope
