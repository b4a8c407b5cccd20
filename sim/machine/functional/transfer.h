// Moves values between registers and memory, once each lane's place is known.
#pragma once

#include <cstddef>
#include <span>

#include "functional/device_memory.h"
#include "functional/registers.h"

namespace warpscope {

/// Each of `lanes` has its data at `base + (offsets[lane] & offset_mask)`.
template <class Byte>
struct LanePlaces {
    Byte* base;
    const Row& offsets;
    LaneMask lanes;
    std::uint32_t offset_mask = ~0U;

    Byte* of(unsigned lane) const { return base + (offsets[lane] & offset_mask); }
};

void load(const Instruction& instruction, const LanePlaces<const std::byte>& from,
          const Registers& out);
/// From any pages of device memory. Each lane's offset counts from `first_line`.
void gather(const Instruction& instruction, const DeviceMemory& memory, Line first_line,
            const Row& offsets, LaneMask lanes, const Registers& out);
void store(const Instruction& instruction, const LanePlaces<std::byte>& to, const Registers& in);

/// For an access that takes effect later: has its sources but the address refer to `rows`, which
/// get their present values.
void copy_sources(Instruction& instruction, const Registers& registers, std::span<Row> rows);

/// Performs a load, store or atomic, with sources from `in` and results to `out`. The lanes of an
/// atomic go in order.
void transfer(const Instruction& instruction, Space space, const LanePlaces<std::byte>& places,
              const Registers& in, const Registers& out);

}  // namespace warpscope
