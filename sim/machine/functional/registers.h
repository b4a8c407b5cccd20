// A warp's registers as an instruction's handler sees them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "isa/instruction.h"

namespace warpscope {

/// One 32-bit register in all lanes, in two of the host's cache lines.
struct alignas(64) Row : std::array<std::uint32_t, kWarpSize> {};

/// Each lane's bit of a mask. Testing against it vectorises, where a shift by the lane does not.
inline constexpr Row kLaneBits = [] {
    Row bits = {};
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        bits[lane] = LaneMask{1} << lane;
    }
    return bits;
}();

/// The lanes for which `test(lane)` holds.
template <class Test>
[[gnu::always_inline]] inline LaneMask lanes_where(Test test) {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        lanes |= kLaneBits[lane] & (0U - static_cast<LaneMask>(test(lane)));
    }
    return lanes;
}

/// For the few loops that the compilers do not vectorise well by themselves.
using EightLanes [[gnu::vector_size(32)]] = std::uint32_t;

/// Copies in pieces as wide as a handler's loads. g++ would move half as much at a time, and a load
/// that spans two recent stores waits until both have reached the cache.
template <unsigned kLanes>
[[gnu::always_inline]] inline void copy_lanes(void* to, const void* from) {
#pragma GCC unroll 8  // Or g++ would turn the loop into the copy that it avoids.
    for (std::size_t at = 0; at < kLanes * sizeof(std::uint32_t); at += sizeof(EightLanes)) {
        EightLanes piece;
        std::memcpy(&piece, static_cast<const std::byte*>(from) + at, sizeof piece);
        std::memcpy(static_cast<std::byte*>(to) + at, &piece, sizeof piece);
    }
}

/// Copies `lanes` of `from` into `to`.
[[gnu::always_inline]] inline void blend(Row& __restrict to, const Row& __restrict from,
                                         LaneMask lanes) {
    if (lanes == kAllLanes) {
        return copy_lanes<kWarpSize>(&to, &from);
    }
#ifdef __clang__  // It would add a second, scalar loop in case `to` is the table of bits.
#pragma clang loop vectorize(assume_safety)
#endif
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const std::uint32_t chosen =
            0U - static_cast<std::uint32_t>((lanes & kLaneBits[lane]) != 0);
        to[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);
    }
}

/// Borrowed for the length of one instruction.
struct Registers {
    Row* rows = nullptr;
    const Row* constants = nullptr;
    LaneMask* predicates = nullptr;

    /// The operand's first row; a 64-bit operand's high half is the next.
    const Row* read(Operand operand) const {
        return (operand.kind == Operand::Kind::Constant ? constants : rows) + operand.index;
    }

    Row* write(Operand operand) const { return rows + operand.index; }

    LaneMask predicate(Operand operand) const {
        return operand.negated ? ~predicates[operand.index] : predicates[operand.index];
    }

    void set_predicate(Operand operand, LaneMask value, LaneMask lanes) const {
        predicates[operand.index] = (predicates[operand.index] & ~lanes) | (value & lanes);
    }

    std::uint64_t read_lane(Operand operand, unsigned lane) const {
        const Row* row = read(operand);
        return operand.rows == 2 ? row[0][lane] | std::uint64_t{row[1][lane]} << 32 : row[0][lane];
    }

    void write_lane(Operand operand, unsigned lane, std::uint64_t value) const {
        Row* row = write(operand);
        row[0][lane] = static_cast<std::uint32_t>(value);
        if (operand.rows == 2) {
            row[1][lane] = static_cast<std::uint32_t>(value >> 32);
        }
    }
};

}  // namespace warpscope
