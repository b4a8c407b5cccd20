// One memory instruction of one warp: its lanes' addresses, and its requests' journeys.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "reports/memory.h"

namespace warpscope {

struct AccessReport {
    enum class Kind : std::uint8_t { None, Global, Shared, Local, Constant, Texture };

    struct Leg {
        Hop hop = Hop::Window;
        Cycle begin = 0;
        Cycle end = 0;
    };
    /// Where a line belongs, whether or not this request goes that far.
    struct Home {
        unsigned l1_set = 0;  ///< In the access's `cache`.
        unsigned slice = 0;
        unsigned l2_set = 0;
        unsigned channel = 0;
        unsigned bank = 0;
        unsigned row = 0;
    };
    /// A line's request, or the pass through the shared-memory banks.
    struct Request {
        std::string name;
        Line line = 0;
        LaneMask lanes = 0;
        SectorMask sectors = 0;
        std::vector<Leg> legs = {};
        Home home = {};
    };

    /// The SM's cache that looks it up.
    enum class Cache : std::uint8_t { None, L1, Constant, Texture };

    Kind kind = Kind::None;
    Cache cache = Cache::None;
    unsigned slot = 0;
    Pc pc = 0;
    Cycle issued = 0;
    Cycle ready = 0;  ///< When its result can be used; kNever if the run stops first.
    LaneMask lanes = 0;
    unsigned bytes = 0;  ///< For each lane.
    /// Physical for global and constant memory, and otherwise the offset within the space.
    std::array<Address, kWarpSize> addresses = {};
    unsigned wavefronts = 0;
    unsigned conflicts = 0;
    std::vector<Request> requests = {};
};

}  // namespace warpscope
