// The states of an SM's warps, cycle by cycle.
#pragma once

#include <vector>

#include "reports/warp.h"

namespace warpscope {

/// What the snapshots from which a timeline is replayed may take, unless a caller says otherwise.
inline constexpr Bytes kSnapshotBudget = Bytes{192} << 20;

struct TimelineRange {
    unsigned sm = 0;
    Cycle first_cycle = 0;
    Cycle cycles_per_column = 1;
    unsigned columns = 0;

    Cycle end() const { return first_cycle + cycles_per_column * columns; }
    auto operator<=>(const TimelineRange&) const = default;
};

/// What an SM had under way in one cycle that no warp was doing itself.
struct InFlight {
    /// A bit for each kind.
    enum Kind : std::uint8_t { kCopies = 1, kBulkCopies = 2, kProducts = 4 };
    static constexpr unsigned kTracks = 8;

    std::uint8_t copying_warps = 0;  ///< Those whose cp.async have not all landed.
    std::uint8_t bulk_copies = 0;    ///< At most 255, as with the products.
    std::uint8_t bulk_tracks = 0;    ///< A bit for each, in turn, so that they can be told apart.
    std::uint8_t products = 0;       ///< The wgmma in the tensor units, and those behind it.
    std::uint8_t product_slot = 0;   ///< The first warp of that one's group.

    bool operator==(const InFlight&) const = default;
};

/// What each warp slot of one SM did over a range of cycles.
struct Timeline {
    TimelineRange range;
    /// `cells[slot * columns + column]`. A column of several cycles shows its middle one, or one
    /// near that from the overview, which has no PC.
    std::vector<WarpState> cells = {};
    std::vector<InFlight> in_flight = {};  ///< By column.
    unsigned filled = 0;                   ///< Columns.
};

}  // namespace warpscope
