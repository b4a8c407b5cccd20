#include "functional/shared_banks.h"

#include <algorithm>

#include "functional/distinct_lanes.h"
#include "support/bits.h"
#include "support/host_vectors.h"

namespace warpscope {
namespace {

constexpr unsigned kBankBytes = 4;

/// The most distinct cells that `lanes` want from one of `columns` banks, or groups of banks.
unsigned deepest_column(const Row& cells, LaneMask lanes, unsigned columns, bool broadcast) {
    // Cells less than a row apart cannot conflict, and that covers most requests.
    const std::uint32_t first = cells[lowest_bit(lanes)];
    const auto far = [&](unsigned lane) { return cells[lane] - first >= columns; };
    if (broadcast && (lanes & lanes_where(far)) == 0) {
        return 1;
    }
    // Even steps meet in a bank as often as the greatest power of two that divides them.
    const std::uint32_t step = cells[1] - first;
    const auto uneven = [&](unsigned lane) { return cells[lane] != first + lane * step; };
    if (lanes == kAllLanes && columns == kWarpSize && step != 0 && lanes_where(uneven) == 0) {
        return 1U << lowest_bit(step | kWarpSize);
    }
    std::uint32_t wanted = 0;
    for (const unsigned lane : SetBits(lanes)) {
        wanted |= 1U << (cells[lane] & (columns - 1));
    }
    if (count_bits(wanted) == count_bits(lanes)) {
        return 1;
    }
    std::array<std::uint8_t, kWarpSize> depth = {};
    unsigned deepest = 0;
    for (const unsigned lane : SetBits(broadcast ? DistinctLanes(cells, lanes).firsts() : lanes)) {
        deepest = std::max<unsigned>(deepest, ++depth[cells[lane] & (columns - 1)]);
    }
    return deepest;
}

/// Whether every lane wants the same cell as its neighbour, or every lane as the one two along.
bool in_pairs(const Row& cells, LaneMask lanes) {
    const auto agree_at = [&](unsigned distance) {
        return (lanes & lanes_where([&](unsigned lane) {
                    return (lanes & kLaneBits[lane ^ distance]) != 0 &&
                           cells[lane] != cells[lane ^ distance];
                })) == 0;
    };
    return agree_at(1) || agree_at(2);
}

Wavefronts wavefronts_of(const Row& offsets, LaneMask lanes, unsigned access_bytes, unsigned banks,
                         bool broadcast) {
    const unsigned cell_shift = lowest_bit(std::max(access_bytes, kBankBytes));
    const unsigned row_shift = lowest_bit(std::uint64_t{banks} * kBankBytes);
    const unsigned columns = 1U << (row_shift - std::min(row_shift, cell_shift));
    const unsigned passes_per_cell = 1U << (cell_shift - std::min(row_shift, cell_shift));
    Row cells;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        cells[lane] = offsets[lane] >> cell_shift;
    }
    const bool paired = cell_shift > 2 && banks == kWarpSize && broadcast && in_pairs(cells, lanes);
    const unsigned phase_lanes = paired ? 2 * columns : columns;
    Wavefronts total;
    for (unsigned first = 0; first < kWarpSize; first += phase_lanes) {
        const LaneMask phase = lanes & static_cast<LaneMask>((bit(phase_lanes) - 1) << first);
        if (phase != 0) {
            total.needed += passes_per_cell * deepest_column(cells, phase, columns, broadcast);
            total.ideal += passes_per_cell;
        }
    }
    return total;
}

}  // namespace

Wavefronts count_wavefronts(const Row& offsets, LaneMask lanes, unsigned access_bytes,
                            unsigned banks, bool broadcast) {
    return on_best_instructions(
        [](const Row* row, auto... rest) { return wavefronts_of(*row, rest...); }, &offsets, lanes,
        access_bytes, banks, broadcast);
}

}  // namespace warpscope
