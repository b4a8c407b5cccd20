#include "functional/coalescer.h"

#include <algorithm>

#include "support/bits.h"
#include "support/host_vectors.h"

namespace warpscope {
namespace {

/// Most requests touch a line or two, and for those a pass over all lanes at once is quickest.
constexpr unsigned kVectorPasses = 2;

/// Takes the first few lines, and returns the lanes that are left.
LaneMask coalesce_at_once(Line first_line, const Row& offsets, LaneMask lanes, Traffic& traffic) {
    const LaneMask odd = lanes_where([&](unsigned lane) { return (offsets[lane] & 32) != 0; });
    const LaneMask upper = lanes_where([&](unsigned lane) { return (offsets[lane] & 64) != 0; });
    for (unsigned pass = 0; pass < kVectorPasses && lanes != 0; ++pass) {
        const std::uint32_t line = offsets[lowest_bit(lanes)] / kLineBytes;
        const LaneMask same =
            lanes & lanes_where([&](unsigned lane) { return offsets[lane] / kLineBytes == line; });
        const auto any = [same](LaneMask among) { return (same & among) != 0 ? 1U : 0U; };
        const unsigned sectors = any(~upper & ~odd) | any(~upper & odd) << 1 |
                                 any(upper & ~odd) << 2 | any(upper & odd) << 3;
        traffic.lines[traffic.line_count++] = {first_line + line, same,
                                               static_cast<SectorMask>(sectors), 0, 0};
        lanes &= ~same;
        if ((same & (same - 1)) == 0) {
            break;
        }
    }
    return lanes;
}

void coalesce_by_lane(Line first_line, const Row& offsets, LaneMask lanes, Traffic& traffic) {
    LineAccess* const begin = traffic.lines.data() + traffic.line_count;
    LineAccess* end = begin;
    // By its low bits, the place of the last line that had them, from 1. It spares most the search.
    std::array<std::uint8_t, 512> places = {};
    for (const unsigned lane : SetBits(lanes)) {
        const Line line = first_line + offsets[lane] / kLineBytes;
        std::uint8_t& place = places[(line ^ line >> 9) % places.size()];
        LineAccess* access = place == 0 ? end : &begin[place - 1];
        if (place != 0 && access->line != line) [[unlikely]] {
            access = std::ranges::find(begin, end, line, &LineAccess::line);
        }
        if (access == end) {
            *end++ = {line, kLaneBits[lane], sector_of(offsets[lane]), 0, 0};
            place = static_cast<std::uint8_t>(end - begin);
        } else {
            access->lanes |= kLaneBits[lane];
            access->sectors |= sector_of(offsets[lane]);
        }
    }
    traffic.line_count += static_cast<unsigned>(end - begin);
}

}  // namespace

void coalesce(Line first_line, const Row& offsets, LaneMask lanes, Traffic& traffic) {
    lanes = on_best_instructions(
        [first_line, lanes](const Row* row, Traffic* into) {
            return coalesce_at_once(first_line, *row, lanes, *into);
        },
        &offsets, &traffic);
    if (lanes != 0) {
        coalesce_by_lane(first_line, offsets, lanes, traffic);
    }
}

void coalesce_half_warps(Line first_line, const Row& offsets, LaneMask lanes, unsigned access_bytes,
                         Traffic& traffic) {
    constexpr unsigned kHalf = kWarpSize / 2;
    for (const LaneMask half : {0x0000ffffU, 0xffff0000U}) {
        const LaneMask active = lanes & half;
        if (active == 0) {
            continue;
        }
        const std::uint32_t segment = offsets[lowest_bit(active)] & ~(kHalf * access_bytes - 1);
        const LaneMask in_place = lanes_where(
            [&](unsigned lane) { return offsets[lane] == segment + lane % kHalf * access_bytes; });
        if (access_bytes < 4 || (active & ~in_place) != 0) {
            for (const unsigned lane : SetBits(active)) {
                coalesce(first_line, offsets, kLaneBits[lane], traffic);
            }
            continue;
        }
        const unsigned first = traffic.line_count;
        coalesce(first_line, offsets, active, traffic);
        for (LineAccess& access : traffic.lines_from(first)) {
            access.sectors =
                access_bytes == 4 ? static_cast<SectorMask>(3 * sector_of(segment)) : kAllSectors;
        }
    }
}

void list_addresses(Line first_line, const Row& offsets, LaneMask lanes, Traffic& traffic) {
    while (lanes != 0) {
        const std::uint32_t offset = offsets[lowest_bit(lanes)];
        const LaneMask same =
            lanes & lanes_where([&](unsigned lane) { return offsets[lane] == offset; });
        traffic.lines[traffic.line_count++] = {first_line + offset / kLineBytes, same,
                                               sector_of(offset), 0, 0};
        lanes &= ~same;
    }
}

ByteMask bytes_touched(const Row& offsets, LaneMask lanes, unsigned access_bytes) {
    ByteMask bytes = {};
    const std::uint32_t run = (1U << access_bytes) - 1;
    for (const unsigned lane : SetBits(lanes)) {
        bytes[offsets[lane] / kSectorBytes % kSectorsPerLine] |= run
                                                                 << (offsets[lane] % kSectorBytes);
    }
    return bytes;
}

WordMask whole_words(const ByteMask& bytes) {
    WordMask words = 0;
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
        // One bit in four, and then those eight side by side.
        std::uint32_t whole = bytes[sector] & bytes[sector] >> 1;
        whole &= whole >> 2 & 0x11111111;
        whole = (whole | whole >> 3) & 0x03030303;
        whole = (whole | whole >> 6) & 0x000f000f;
        words |= ((whole | whole >> 12) & 0xff) << (8 * sector);
    }
    return words;
}

ByteMask bytes_in(WordMask words) {
    static constexpr auto kSpread = [] {
        std::array<std::uint32_t, 256> bytes = {};
        for (unsigned sector_words = 0; sector_words < bytes.size(); ++sector_words) {
            for (const unsigned word : SetBits(sector_words)) {
                bytes[sector_words] |= 0xfU << (4 * word);
            }
        }
        return bytes;
    }();
    return {kSpread[words & 0xff], kSpread[words >> 8 & 0xff], kSpread[words >> 16 & 0xff],
            kSpread[words >> 24]};
}

/// NVIDIA's hash is not published. This one is like it in that aligned neighbours never meet.
unsigned tag_passes(std::span<const LineAccess> lines, unsigned banks) {
    std::array<std::uint8_t, kWarpSize> depth = {};
    unsigned deepest = 0;
    for (const LineAccess& access : lines) {
        auto folded = static_cast<std::uint32_t>(access.line);
        for (const unsigned shift : {16, 8, 4, 2}) {
            folded ^= folded >> shift;
        }
        deepest = std::max<unsigned>(deepest, ++depth[folded % banks]);
    }
    return deepest;
}

unsigned most_on_one_address(const Row& offsets, LaneMask lanes) {
    std::array<std::uint8_t, kLineBytes> counts = {};
    unsigned most = 0;
    for (const unsigned lane : SetBits(lanes)) {
        most = std::max<unsigned>(most, ++counts[offsets[lane] % kLineBytes]);
    }
    return most;
}

}  // namespace warpscope
