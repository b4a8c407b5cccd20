// Finds the lanes of a warp that are the first with their value, by comparing all pairs at once.
// Unlike a search lane by lane, it has no branch for the host to mispredict.
#pragma once

#include <cstring>

#include "functional/registers.h"
#include "support/bits.h"

namespace warpscope {

class DistinctLanes {
public:
    // NOLINTNEXTLINE(*-member-init): every difference is written here.
    [[gnu::always_inline]] DistinctLanes(const Row& values, LaneMask lanes) : lanes_(lanes) {
        constexpr unsigned kWidth = sizeof(EightLanes) / sizeof(std::uint32_t);
        // Copies of the first value stand in for the other lanes, and for some before lane 0.
        Row filled;
        filled.fill(values[lowest_bit(lanes)]);
        alignas(Row) std::array<std::uint32_t, kWidth + kWarpSize> line;
        copy_lanes<kWidth>(line.data(), &filled);
        blend(filled, values, lanes);
        copy_lanes<kWarpSize>(&line[kWidth], &filled);
#pragma GCC unroll 4
        for (unsigned first = 0; first < kWarpSize; first += kWidth) {
            EightLanes own;
            std::memcpy(&own, &filled[first], sizeof own);
            EightLanes least = ~EightLanes{};
#pragma GCC unroll 8
            for (unsigned start = 1; start < first + kWidth; ++start) {
                EightLanes earlier;
                std::memcpy(&earlier, &line[start], sizeof earlier);
                const EightLanes difference = own ^ earlier;
                least = difference < least ? difference : least;
            }
            std::memcpy(&differences_[first], &least, sizeof least);
        }
    }

    /// The first lane in each aligned range of values. Its length is a power of two.
    [[gnu::always_inline]] LaneMask firsts(std::uint32_t range = 1) const {
        const LaneMask alone =
            lanes_where([&](unsigned lane) { return (differences_[lane] & ~(range - 1)) != 0; });
        return (lanes_ & alone) | kLaneBits[lowest_bit(lanes_)];
    }

private:
    LaneMask lanes_;
    Row differences_;  ///< The least exclusive or of each lane's value with an earlier one's.
};

}  // namespace warpscope
