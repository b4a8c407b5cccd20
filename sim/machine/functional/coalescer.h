// The coalescer: a warp's 32 addresses as requests for 32-byte sectors of 128-byte lines.
#pragma once

#include <array>
#include <span>

#include "functional/registers.h"

namespace warpscope {

/// What one warp instruction wants from one line.
constexpr SectorMask sector_of(std::uint32_t offset) {
    return static_cast<SectorMask>(1U << (offset / kSectorBytes % kSectorsPerLine));
}

struct LineAccess {
    Line line;
    LaneMask lanes;
    SectorMask sectors;
    std::uint8_t repeats;  ///< For an atomic, the most lanes on one address.
    WordMask words;        ///< Those that a store writes in full.
};

/// What a memory instruction gives the load/store unit to do.
struct Traffic {
    enum class Path : std::uint8_t { Data, Constant };

    /// A lane's 16 bytes of local memory lie in four lines, and its texels in up to eight.
    std::array<LineAccess, std::size_t{8} * kWarpSize> lines;
    unsigned line_count = 0;
    unsigned wavefronts = 0;    ///< Passes through the shared-memory banks.
    unsigned conflicts = 0;     ///< Those of them beyond the ideal.
    unsigned rounds = 1;        ///< Of a shared atomic that is a loop.
    unsigned l1_passes = 0;     ///< Passes through the banks of the L1, if it has any.
    unsigned remote_bytes = 0;  ///< In the shared memory of other blocks.
    Path path = Path::Data;
    bool ordered = false;  ///< It waits behind an atomic, so it cannot hit in the L1.

    bool empty() const { return line_count == 0 && wavefronts == 0; }
    void clear() {
        line_count = wavefronts = conflicts = l1_passes = remote_bytes = 0;
        path = Path::Data;
        ordered = false;
    }
    std::span<LineAccess> lines_from(unsigned first) {
        return {&lines[0] + first, line_count - first};
    }
};

/// Bit n of element s stands for byte n of sector s.
using ByteMask = std::array<std::uint32_t, kSectorsPerLine>;

/// Appends the lines that `lanes` touch, in order of their first lane. A lane's address is its
/// offset from `first_line`, and no lane's access crosses a sector.
void coalesce(Line first_line, const Row& offsets, LaneMask lanes, Traffic& traffic);

/// G80's rule. Sixteen lanes make one transaction if lane k has word k of an aligned segment, with
/// words of 4, 8 or 16 bytes. Otherwise each lane makes its own.
void coalesce_half_warps(Line first_line, const Row& offsets, LaneMask lanes, unsigned access_bytes,
                         Traffic& traffic);

/// Appends one access for each distinct address, as the constant cache serves them.
void list_addresses(Line first_line, const Row& offsets, LaneMask lanes, Traffic& traffic);

ByteMask bytes_touched(const Row& offsets, LaneMask lanes, unsigned access_bytes);
WordMask whole_words(const ByteMask& bytes);
ByteMask bytes_in(WordMask words);

/// The cycles that a load takes to look up its lines, if each of `banks` tag banks takes one.
unsigned tag_passes(std::span<const LineAccess> lines, unsigned banks);

/// The most of `lanes`, all in one line, that have the same offset.
unsigned most_on_one_address(const Row& offsets, LaneMask lanes);

}  // namespace warpscope
