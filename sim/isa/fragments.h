// How a warp's registers hold the matrices of a product.
#pragma once

#include "isa/instruction.h"

namespace warpscope {

inline constexpr unsigned kWarpsInWarpgroup = 4;
/// Whatever its type, a row of wgmma's A or a column of its B has this size.
inline constexpr unsigned kWarpgroupLineBytes = 32;

/// Those of a lane, for one of the matrices of wmma or of a plain mma.
constexpr unsigned fragment_bytes(unsigned elements, Type type) {
    return elements * bits_in(type) / 8 / kWarpSize;
}

constexpr unsigned elements_in_register(Type type) {
    return type == Type::F64 ? 1 : 32 / bits_in(type);
}

/// Where a warp makes several products, the matrices of each lie below those of the last.
struct MatrixPlace {
    unsigned row;
    unsigned column;
};

/// A line is a row of A or a column of B.
struct FactorPlace {
    unsigned line;
    unsigned k;
};

/// Lanes 0 to 3 and 16 to 19 are the first quad pair.
constexpr unsigned quad_pair_of(unsigned lane) {
    return lane % 16 / 4;
}

/// `lines` is m or n, and `along_k` says whether neighbours in memory are neighbours in k.
constexpr FactorPlace factor_place(const MatrixShape& shape, unsigned lines, bool along_k,
                                   unsigned lane, unsigned element) {
    if (shape.layout == FragmentLayout::Tiles) {
        // A register is a tile of eight lines, which four lanes each share. Tiles go down first.
        const unsigned each = elements_in_register(shape.a);
        const unsigned tile = element / each;
        return {tile % (lines / 8) * 8 + lane / 4,
                (tile / (lines / 8) * 4 + lane % 4) * each + element % each};
    }
    if (shape.layout == FragmentLayout::QuadPairs) {
        const unsigned half = lane / 16 * 4;
        return along_k ? FactorPlace{half + lane % 4, element}
                       : FactorPlace{half + element, lane % 4};
    }
    const unsigned at = lane * (lines * shape.k / kWarpSize) + element;
    return along_k ? FactorPlace{at / shape.k, at % shape.k} : FactorPlace{at % lines, at / lines};
}

/// An accumulator lies in tiles of 8 x 8, down and then across, as from Turing on. A lane holds two
/// neighbours in a row of each tile.
constexpr MatrixPlace accumulator_place(const MatrixShape& shape, unsigned lane, unsigned element) {
    const unsigned tile = element / 2;
    const unsigned tiles_down = shape.m / 8U;
    return {tile % tiles_down * 8 + lane / 4, tile / tiles_down * 8 + lane % 4 * 2 + element % 2};
}

/// Volta's accumulators lie otherwise for each type.
constexpr MatrixPlace quad_pair_place(Type type, unsigned lane, unsigned element) {
    const unsigned top = 8 * quad_pair_of(lane) + lane / 16 * 4;
    return type == Type::F16
               ? MatrixPlace{top + lane % 4, element}
               : MatrixPlace{top + (lane & 1) + (element & 2), (element & 5) + (lane & 2)};
}

constexpr unsigned accumulator_elements(const MatrixShape& shape) {
    return shape.products() * shape.m * shape.n / kWarpSize;
}

}  // namespace warpscope
