// What the Fragments panel says of a product, and how it sets a tile out over the banks.
#pragma once

#include <string>
#include <vector>

#include "viewer/protocol/fragments.h"

namespace warpscope::gui {

/// As "A, 16 x 16 f16".
std::string title_of(const FragmentReport& fragment);
/// Of the element with this index in `elements`: its value, lane and register.
std::string describe_element(const FragmentReport& fragment, unsigned index);
/// Which elements one lane holds, in a sentence.
std::string describe_lane(const std::vector<FragmentReport>& fragments, unsigned lane);

/// The lines of shared memory that a tile touches. A line has one word from each bank.
struct BankMap {
    BankMap(const TileReport& tile, unsigned banks);

    unsigned line_bytes;
    std::vector<std::uint32_t> lines;  ///< Their offsets, in rising order.
    LaneMask clashing = 0;             ///< The rows that share banks with another of their matrix.
};

std::string describe_wavefronts(const TileReport& tile);

}  // namespace warpscope::gui
