// What an access would give the load/store unit to do if one of its costs were gone. It has taken
// effect already, so no value depends on this.
#pragma once

#include "functional/coalescer.h"
#include "support/line_map.h"

namespace warpscope {

/// A misaligned row touches a fifth sector, which no change of indexing would mend.
inline constexpr double kWastefulSectors = 1.5;

/// As if the data were transposed within the lines that the warp touches. Accesses that were the
/// same stay the same, so reuse is kept, and together they still cover those lines.
void pack_lanes(const Row& offsets, unsigned access_bytes, Traffic& traffic);

/// Returns how many of the lines the block had already, and leaves the others.
unsigned drop_known_lines(LineMap<SectorMask>& known, bool learns, Traffic& traffic);

}  // namespace warpscope
