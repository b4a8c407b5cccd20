// One cost to take away from a run. Only its times change, and never its values.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

struct WhatIf {
    enum class Change : std::uint8_t {
        None,
        // Of a kernel's instructions, on the source lines in `places`.
        Coalesced,
        NoBankConflicts,
        NoAtomicQueue,
        NoLocalArrays,
        SharedArrays,  ///< In place of local ones.
        NoSpills,
        Regrouped,  ///< Each warp takes as long as if all its lanes did what one of them does.
        Floats,
        NoDivision,
        InRegisters,  ///< What a block has stored once, and loads need not wait for stores.
        Tiled,        ///< What a block has accessed once is in shared memory from then on.
        Cached,       ///< Likewise, in the L1.
        // Of its launches.
        MoreResident,  ///< `amount` blocks fit on an SM.
        MoreBlocks,    ///< By a factor of `amount`, as are the next two.
        SmallerBlocks,
        LargerBlocks,
        NoTail,
        OneLaunch,  ///< The first has the blocks of `amount`, and the others take no time.
        NoLaunchLatency,
        // Of the copies whose numbers are in `places`.
        NoCopies,
        NoCopyLatency,
    };
    /// As links store them.
    static constexpr auto kKeys = std::to_array<std::string_view>({"none",
                                                                   "coalesced",
                                                                   "no_bank_conflicts",
                                                                   "no_atomic_queue",
                                                                   "no_local_arrays",
                                                                   "shared_arrays",
                                                                   "no_spills",
                                                                   "regrouped",
                                                                   "floats",
                                                                   "no_division",
                                                                   "in_registers",
                                                                   "tiled",
                                                                   "cached",
                                                                   "more_resident",
                                                                   "more_blocks",
                                                                   "smaller_blocks",
                                                                   "larger_blocks",
                                                                   "no_tail",
                                                                   "one_launch",
                                                                   "no_launch_latency",
                                                                   "no_copies",
                                                                   "no_copy_latency"});
    static_assert(kKeys.size() == static_cast<std::size_t>(Change::NoCopyLatency) + 1);

    Change change = Change::None;
    std::vector<std::uint32_t> places = {};  ///< In rising order.
    std::uint32_t amount = 1;
    std::string kernel = {};  ///< Its name in the PTX.

    bool is_none() const { return change == Change::None; }
    bool is_of_copies() const { return change >= Change::NoCopies; }
    bool operator==(const WhatIf&) const = default;
};

}  // namespace warpscope
