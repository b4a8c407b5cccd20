// A request on its way to an L2 slice, or the reply on its way back.
#pragma once

#include "base/types.h"

namespace warpscope {

struct Packet {
    enum class Kind : std::uint8_t {
        Fill,   ///< Sectors for an L1.
        Code,   ///< A line for an instruction cache.
        Load,   ///< A load that bypasses the L1.
        Store,  ///< Its reply is an acknowledgement.
        Atomic,
    };

    Cycle time = 0;  ///< When it is ready to leave, then when it left, then when it arrives.
    Line line = 0;
    std::uint32_t token = 0;  ///< The SM's name for the instruction that it serves.
    std::uint16_t from = 0;
    std::uint16_t to = 0;
    Kind kind = Kind::Fill;
    SectorMask sectors = 0;
    SectorMask whole_sectors = 0;  ///< Those in which a store writes every byte.
    std::uint8_t repeats = 0;      ///< For an atomic, the most lanes on one address.
    std::uint8_t flits = 0;
};

}  // namespace warpscope
