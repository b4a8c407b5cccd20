// The usual access: each half of a warp wants one element, or sixteen that follow each other. What
// the coalescer and the banks make of it follows from two addresses, with no look at the lanes.
#pragma once

#include <algorithm>
#include <array>

#include "functional/coalescer.h"
#include "functional/shared_banks.h"
#include "support/bits.h"
#include "support/host_vectors.h"

namespace warpscope {

struct RegularAccess {
    static constexpr unsigned kHalf = kWarpSize / 2;
    static constexpr unsigned kWordBytes = 4;
    static constexpr unsigned kBanks = 32;

    /// The bytes that some neighbouring lanes want from one line.
    struct Piece {
        std::uint32_t start;
        unsigned bytes;
        unsigned first_lane;
        unsigned lanes;
    };

    std::array<std::uint32_t, 2> starts;  ///< The offsets of lanes 0 and 16.
    unsigned size;                        ///< Of an element: 4, 8 or 16 bytes.
    unsigned stride;                      ///< 0 or the size.

    /// What lanes 0, 1 and 16 suggest.
    static RegularAccess guess(const Row& offsets, unsigned size) {
        return {{offsets[0], offsets[kHalf]}, size, offsets[1] == offsets[0] ? 0 : size};
    }

    /// Whether every lane has its offset in `rows[0]`, and with `kWide` the same word in `rows[1]`.
    template <bool kWide>
    WARPSCOPE_INLINE bool describes(const Row* rows) const {
        static constexpr auto kPlaces = [] {
            std::array<Row, 2> places = {};  // Within its half, and all ones in the upper half.
            for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                places[0][lane] = lane % kHalf;
                places[1][lane] = 0 - lane / kHalf;
            }
            return places;
        }();
        const std::uint32_t strides = stride == 0 ? 0 : ~0U;
        const std::uint32_t gap = starts[1] - starts[0];
        std::uint32_t differences = 0;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            differences |= rows[0][lane] ^ (starts[0] + (kPlaces[1][lane] & gap) +
                                            (kPlaces[0][lane] * size & strides));
            differences |= kWide ? rows[1][lane] ^ rows[1][0] : 0;
        }
        return differences == 0 && std::max(starts[0], starts[1]) <= ~0U - span();
    }

    /// The bytes of one half.
    unsigned span() const { return (kHalf - 1) * stride + size; }
    bool is_aligned() const { return ((starts[0] | starts[1]) & (size - 1)) == 0; }

    /// How many sectors or lines it touches.
    template <unsigned kUnitBytes>
    unsigned units() const {
        const std::uint32_t lower = std::min(starts[0], starts[1]);
        const std::uint32_t upper = std::max(starts[0], starts[1]);
        const std::uint32_t lower_end = (lower + span() - 1) / kUnitBytes + 1;
        const std::uint32_t upper_end = (upper + span() - 1) / kUnitBytes + 1;
        return lower_end - lower / kUnitBytes + upper_end - std::max(upper / kUnitBytes, lower_end);
    }

    /// Calls `visit(piece)` in the order of the lanes.
    template <class Visit>
    void for_each_piece(Visit visit) const {
        const bool is_one_run = starts[1] == starts[0] + kHalf * stride;
        std::uint32_t start = starts[0];
        for (unsigned lane = 0; lane < kWarpSize;) {
            const unsigned left = (lane >= kHalf || is_one_run ? kWarpSize : kHalf) - lane;
            const unsigned room = (kLineBytes - start % kLineBytes) >> lowest_bit(size);
            const unsigned lanes = stride == 0 ? left : std::min(left, room);
            visit(Piece{start, (lanes - 1) * stride + size, lane, lanes});
            lane += lanes;
            start = lane == kHalf ? starts[1] : start + lanes * stride;
        }
    }

    /// The units of its line that a piece touches.
    template <unsigned kUnitBytes>
    static std::uint32_t mask_of(Piece piece) {
        const unsigned first = piece.start % kLineBytes;
        return bits_between(first / kUnitBytes, (first + piece.bytes - 1) / kUnitBytes);
    }

    /// As `coalesce` does for empty traffic, and with the words of a store.
    void list_lines(Line first_line, bool stores, Traffic& traffic) const {
        if (!stores &&
            std::max(starts[0] % kLineBytes, starts[1] % kLineBytes) + span() <= kLineBytes) {
            return list_line_of_each_half(first_line, traffic);
        }
        LineAccess* const begin = traffic.lines.data();
        LineAccess* end = begin;
        for_each_piece([&](Piece piece) {
            const LineAccess wanted = {
                first_line + piece.start / kLineBytes,
                bits_between(piece.first_lane, piece.first_lane + piece.lanes - 1),
                static_cast<SectorMask>(mask_of<kSectorBytes>(piece)), 0,
                stores ? mask_of<kWordBytes>(piece) : 0};
            for (LineAccess& known : std::span(begin, end)) {
                if (known.line == wanted.line) {
                    known.lanes |= wanted.lanes;
                    known.sectors |= wanted.sectors;
                    known.words |= wanted.words;
                    return;
                }
            }
            *end++ = wanted;
        });
        traffic.line_count = static_cast<unsigned>(end - begin);
    }

    /// As `count_wavefronts` gives them for 32 banks with broadcast.
    Wavefronts wavefronts() const {
        const unsigned words = size / kWordBytes;
        const unsigned ideal = stride != 0 ? words : divide_up(words, 2U);
        // A half never conflicts with itself. Two that share a pass do if some of their elements
        // are a whole number of rows apart.
        const unsigned reach = (kHalf - 1) * stride;
        const std::uint32_t farthest = starts[1] - starts[0] + reach;
        const bool conflicts =
            ideal == 1 && farthest > 2 * reach && farthest % (kBanks * kWordBytes) <= 2 * reach;
        return {conflicts ? 2 : ideal, ideal};
    }

private:
    void list_line_of_each_half(Line first_line, Traffic& traffic) const {
        for (unsigned half = 0; half < starts.size(); ++half) {
            const Piece piece = {starts[half], span(), half * kHalf, kHalf};
            traffic.lines[half] = {first_line + piece.start / kLineBytes,
                                   bits_between(piece.first_lane, piece.first_lane + kHalf - 1),
                                   static_cast<SectorMask>(mask_of<kSectorBytes>(piece)), 0, 0};
        }
        traffic.line_count = 2;
        if (LineAccess& first = traffic.lines[0]; first.line == traffic.lines[1].line) {
            first.lanes = kAllLanes;
            first.sectors |= traffic.lines[1].sectors;
            traffic.line_count = 1;
        }
    }

    static std::uint32_t bits_between(unsigned first, unsigned last) {
        return (2U << last) - (1U << first);
    }
};

}  // namespace warpscope
