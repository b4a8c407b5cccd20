// A warp's last product of matrices: who holds each element, and where its tiles lie in the banks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/types.h"

namespace warpscope {

/// A matrix that is spread over a warp's registers.
struct FragmentReport {
    struct Element {
        double value = 0;
        std::uint8_t lane = 0;
        std::uint8_t index = 0;  ///< Among that lane's, from the low bits of its first register.
    };

    std::string name;
    std::string type;
    unsigned bits = 0;  ///< Of an element.
    unsigned columns = 0;
    unsigned first_row = 0;  ///< A warp of a warpgroup has only some of the rows.
    std::vector<std::string> registers = {};
    std::vector<Element> elements = {};  ///< By rows.
};

/// Matrices of eight rows of 16 bytes in shared memory. The banks serve one matrix at a time.
struct TileReport {
    static constexpr unsigned kRows = 8;
    static constexpr unsigned kRowBytes = 16;

    Pc pc = 0;
    std::string what;                      ///< In a sentence.
    std::vector<std::uint32_t> rows = {};  ///< Their offsets, matrix by matrix.
    std::vector<std::uint8_t> marks = {};  ///< By row: the number that `what` explains.
    unsigned wavefronts = 0;  ///< 0 for a factor of wgmma, which goes through no load/store unit.
    unsigned conflicts = 0;
};

struct ProductReport {
    Pc pc = kNoPc;
    std::string what = {};  ///< In a sentence or two.
    std::vector<FragmentReport> fragments = {};
    std::vector<TileReport> tiles = {};
};

}  // namespace warpscope
