#include "model/fragments.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace warpscope::gui {
namespace {

std::string place_of(const FragmentReport& fragment, unsigned index) {
    return fmt::format("[{}][{}]", fragment.first_row + index / fragment.columns,
                       index % fragment.columns);
}

}  // namespace

std::string title_of(const FragmentReport& fragment) {
    return fmt::format("{}, {} x {} {}", fragment.name, fragment.elements.size() / fragment.columns,
                       fragment.columns, fragment.type);
}

std::string describe_element(const FragmentReport& fragment, unsigned index) {
    const FragmentReport::Element& element = fragment.elements[index];
    const unsigned each = std::max(32 / fragment.bits, 1U);
    const unsigned low = element.index % each * fragment.bits;
    // Ten digits give any integer in full.
    return fmt::format("{}{} = {:.{}g}\nLane {}, {}, bits {} to {}", fragment.name,
                       place_of(fragment, index), element.value, fragment.type == "s32" ? 10 : 6,
                       element.lane, fragment.registers[element.index / each], low,
                       low + fragment.bits - 1);
}

std::string describe_lane(const std::vector<FragmentReport>& fragments, unsigned lane) {
    constexpr unsigned kMostNamed = 8;
    std::string words = fmt::format("Lane {} holds", lane);
    for (const FragmentReport& fragment : fragments) {
        std::vector<unsigned> own(fragment.elements.size() / kWarpSize);
        for (unsigned index = 0; index < fragment.elements.size(); ++index) {
            if (fragment.elements[index].lane == lane) {
                own[fragment.elements[index].index] = index;
            }
        }
        words += " " + fragment.name;
        for (unsigned named = 0; named < own.size() && named < kMostNamed; ++named) {
            words += (named == 0 ? "" : " ") + place_of(fragment, own[named]);
        }
        words +=
            own.size() > kMostNamed ? fmt::format(" and {} more", own.size() - kMostNamed) : "";
        words += &fragment == &fragments.back()       ? "."
                 : &fragment + 1 == &fragments.back() ? " and"
                                                      : ",";
    }
    return words;
}

BankMap::BankMap(const TileReport& tile, unsigned banks)
    : line_bytes(std::max(4 * banks, TileReport::kRowBytes)) {
    for (unsigned row = 0; row < tile.rows.size(); ++row) {
        const std::uint32_t offset = tile.rows[row];
        const std::uint32_t line = offset - offset % line_bytes;
        if (const auto at = std::ranges::lower_bound(lines, line);
            at == lines.end() || *at != line) {
            lines.insert(at, line);
        }
        for (unsigned other = row - row % TileReport::kRows; other < row; ++other) {
            if (tile.conflicts != 0 && tile.rows[other] != offset &&
                tile.rows[other] % line_bytes == offset % line_bytes) {
                clashing |= 1U << row | 1U << other;
            }
        }
    }
}

std::string describe_wavefronts(const TileReport& tile) {
    const std::size_t matrices = tile.rows.size() / TileReport::kRows;
    return fmt::format("{} {} {} through the banks: {}.", matrices,
                       matrices == 1 ? "matrix takes" : "matrices take",
                       counted(tile.wavefronts, "wavefront"),
                       tile.conflicts == 0 ? "no conflict"
                                           : fmt::format("{} more than the ideal", tile.conflicts));
}

}  // namespace warpscope::gui
