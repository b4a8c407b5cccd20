// A request on its way to an L2 slice, or the reply on its way back.
#pragma once

#include <cstdint>

#include "counters/counters.h"
#include "memory/requester.h"
#include "support/types.h"

namespace warpscope {

struct Packet {
    enum class Kind : std::uint8_t {
        Fill,       ///< Sectors for an L1.
        Constant,   ///< Sectors for a constant cache.
        Texture,    ///< Sectors for a texture cache that is apart from the L1.
        Code,       ///< A line for an instruction cache.
        Load,       ///< A load that bypasses the L1.
        Store,      ///< Its reply is an acknowledgement.
        WriteBack,  ///< Likewise, for a dirty line that an L1 evicted.
        Atomic,
    };

    /// The token of a fill that the prefetcher asked for.
    static constexpr std::uint32_t kPrefetch = ~0U;

    Cycle time = 0;  ///< When it is ready to leave, then when it left, then when it arrives.
    Line line = 0;
    std::uint32_t token = 0;  ///< The SM's name for the instruction that it serves.
    /// Those that a store writes in full. In a fill, the handle of its MSHR instead.
    WordMask words = 0;
    std::uint16_t from = 0;
    std::uint16_t to = 0;
    Kind kind = Kind::Fill;
    SectorMask sectors = 0;
    std::uint8_t repeats = 0;  ///< For an atomic, the most lanes on one address.
    LaunchTag launch = 0;
    std::uint8_t slot = 0;  ///< The warp's.
    /// It has crossed the link to pinned memory, which the L2 does not hold.
    bool for_host : 1 = false;
    bool is_bulk : 1 = false;    ///< Of a bulk copy.
    bool from_dram : 1 = false;  ///< A reply that missed in the L2.
    bool far : 1 = false;        ///< A reply from the other half of the L2.
    std::uint16_t pc = 0;        ///< As in Requester.

    bool writes() const { return kind == Kind::Store || kind == Kind::WriteBack; }
    bool request_has_data() const { return kind >= Kind::Store; }
    /// No instruction need be waiting for it.
    bool in_background() const { return has_no_warp() || is_bulk || is_prefetch(); }
    bool is_prefetch() const { return token == kPrefetch; }
    bool has_no_warp() const { return kind == Kind::Code || kind == Kind::WriteBack; }
    Requester requester(unsigned sm) const {
        return {pc, static_cast<std::uint8_t>(sm), has_no_warp() ? Requester::kNoWarp : slot};
    }
};
static_assert(sizeof(Packet) == 32, "it is copied at each hop, as one of the host's vectors");

/// A packet that has left its port.
struct SentPacket {
    Packet packet;
    std::uint32_t waited = 0;  ///< Cycles at that port.
    std::uint32_t flits = 0;
};

}  // namespace warpscope
