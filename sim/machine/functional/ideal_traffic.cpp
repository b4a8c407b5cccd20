#include "functional/ideal_traffic.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "support/bits.h"

namespace warpscope {
namespace {

/// Of one block, far more than any cache holds.
constexpr std::uint32_t kMostKnownLines = 1U << 15;

/// The first run of bytes that the lanes touch in a line: its offset, and its length.
std::pair<unsigned, unsigned> first_run(const ByteMask& touched) {
    const auto has = [&](unsigned byte) {
        return byte < kLineBytes && (touched[byte / kSectorBytes] >> byte % kSectorBytes & 1) != 0;
    };
    unsigned first = 0;
    while (!has(first)) {
        ++first;
    }
    unsigned end = first;
    while (has(end)) {
        ++end;
    }
    return {first, end - first};
}

}  // namespace

void pack_lanes(const Row& offsets, unsigned access_bytes, Traffic& traffic) {
    const std::span<LineAccess> touched = traffic.lines_from(0);
    unsigned bytes = 0;
    unsigned sectors = 0;
    for (const LineAccess& line : touched) {
        sectors += count_sectors(line.sectors);
        for (const std::uint32_t mask : bytes_touched(offsets, line.lanes, access_bytes)) {
            bytes += count_bits(mask);
        }
    }
    const unsigned needed = divide_up(bytes, kSectorBytes);
    if (sectors <= kWastefulSectors * needed) {
        return;
    }
    const auto [offset, run] = first_run(bytes_touched(offsets, touched[0].lanes, access_bytes));
    const std::vector<LineAccess> before(touched.begin(), touched.end());
    traffic.line_count = 0;
    traffic.l1_passes = 0;
    const unsigned first = offset / run * needed;
    for (unsigned sector = first; sector < first + needed; ++sector) {
        if (sector == first || sector % kSectorsPerLine == 0) {
            const LineAccess& line = before[sector / kSectorsPerLine % before.size()];
            traffic.lines[traffic.line_count++] = {line.line, line.lanes, 0, line.repeats, 0};
        }
        LineAccess& packed = traffic.lines[traffic.line_count - 1];
        packed.sectors |= sector_of(sector * kSectorBytes);
        packed.words = words_of(packed.sectors);
    }
}

unsigned drop_known_lines(LineMap<SectorMask>& known, bool learns, Traffic& traffic) {
    const unsigned before = traffic.line_count;
    traffic.line_count = 0;
    for (const LineAccess line : std::span(traffic.lines).first(before)) {
        SectorMask* had = known.find(line.line);
        if (had == nullptr || (line.sectors & ~*had) != 0) {
            traffic.lines[traffic.line_count++] = line;
        }
        if (learns && had != nullptr) {
            *had |= line.sectors;
        } else if (learns && known.size() < kMostKnownLines) {
            known.insert(line.line, line.sectors);
        }
    }
    return before - traffic.line_count;
}

}  // namespace warpscope
