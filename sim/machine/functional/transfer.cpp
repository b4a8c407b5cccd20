#include "functional/transfer.h"

#include <cstring>

#include "functional/compute/compute.h"
#include "support/bits.h"

namespace warpscope {
namespace {

template <class T>
T read_as(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

/// The value at `place`, extended by its type's sign.
std::uint64_t read_value(const std::byte* place, Type type) {
    std::uint64_t value = 0;
    switch (size_of(type)) {
        case 1: value = read_as<std::uint8_t>(place); break;
        case 2: value = read_as<std::uint16_t>(place); break;
        case 4: value = read_as<std::uint32_t>(place); break;
        default: return read_as<std::uint64_t>(place);
    }
    const std::uint64_t sign = is_signed(type) ? bit(8 * size_of(type) - 1) : 0;
    return (value ^ sign) - sign;
}

/// A full warp takes a counted loop, which the compiler unrolls.
template <class Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
    if (lanes == kAllLanes) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            visit(lane);
        }
    } else {
        for (const unsigned lane : SetBits(lanes)) {
            visit(lane);
        }
    }
}

template <class T, class PlaceOf>
void load_row(Row& __restrict row, LaneMask lanes, PlaceOf place_of, std::size_t offset) {
    for_each_lane(lanes, [&](unsigned lane) { row[lane] = read_as<T>(place_of(lane) + offset); });
}

template <class PlaceOf>
void load_lanes(const Instruction& instruction, LaneMask lanes, PlaceOf place_of,
                const Registers& out) {
    const std::size_t size = size_of(instruction.type);
    for (unsigned i = 0; i < instruction.vector; ++i) {
        const Operand destination = instruction.destinations[i];
        if (!destination.present()) {
            continue;
        }
        Row* rows = out.write(destination);
        if (size == std::size_t{4} * destination.rows) {
            for (std::size_t half = 0; half < destination.rows; ++half) {
                load_row<std::uint32_t>(rows[half], lanes, place_of, i * size + 4 * half);
            }
        } else if (size == 2 && destination.rows == 1 && !is_signed(instruction.type)) {
            load_row<std::uint16_t>(*rows, lanes, place_of, i * size);
        } else if (size == 1 && destination.rows == 1 && !is_signed(instruction.type)) {
            load_row<std::uint8_t>(*rows, lanes, place_of, i * size);
        } else {
            for (const unsigned lane : SetBits(lanes)) {
                out.write_lane(destination, lane,
                               read_value(place_of(lane) + i * size, instruction.type));
            }
        }
    }
}

void apply_atomic(const Instruction& instruction, Space space, const LanePlaces<std::byte>& places,
                  const Registers& in, const Registers& out) {
    const Type type = instruction.type;
    const std::size_t count = instruction.vector;
    for (const unsigned lane : SetBits(places.lanes)) {
        const auto operand = [&](std::size_t i) {
            return in.read_lane(instruction.sources[1 + i], lane);
        };
        std::array<std::uint64_t, 4> old = {};
        bool equal = true;  // A 128-bit cas arrives as two words, and swaps both or neither.
        for (std::size_t i = 0; i < count; ++i) {
            old[i] = read_value(places.of(lane) + i * size_of(type), type);
            equal = equal && (count == 1 || old[i] == operand(i));
        }
        const bool swaps = instruction.mode == Mode::Cas;
        for (std::size_t i = 0; i < count && (equal || !swaps); ++i) {
            const std::uint64_t result = atomic_result(instruction.mode, type, space, old[i],
                                                       operand(i), swaps ? operand(count + i) : 0);
            std::memcpy(places.of(lane) + i * size_of(type), &result, size_of(type));
        }
        for (std::size_t i = 0; i < count && instruction.destinations[0].present(); ++i) {
            out.write_lane(instruction.destinations[i], lane, old[i]);
        }
    }
}

}  // namespace

void load(const Instruction& instruction, const LanePlaces<const std::byte>& from,
          const Registers& out) {
    load_lanes(
        instruction, from.lanes, [from](unsigned lane) { return from.of(lane); }, out);
}

void gather(const Instruction& instruction, const DeviceMemory& memory, Line first_line,
            const Row& offsets, LaneMask lanes, const Registers& out) {
    const auto place_of = [&memory, first_line, &offsets](unsigned lane) {
        return memory.line(first_line + offsets[lane] / kLineBytes) + offsets[lane] % kLineBytes;
    };
    load_lanes(instruction, lanes, place_of, out);
}

void store(const Instruction& instruction, const LanePlaces<std::byte>& to, const Registers& in) {
    const std::size_t size = size_of(instruction.type);
    for (unsigned i = 0; i < instruction.vector; ++i) {
        const Operand source = instruction.sources[1 + i];
        const LanePlaces<std::byte> element = {to.base + i * size, to.offsets, to.lanes,
                                               to.offset_mask};
        if (size == 4) {
            const Row& row = *in.read(source);
            for_each_lane(to.lanes,
                          [&](unsigned lane) { std::memcpy(element.of(lane), &row[lane], 4); });
            continue;
        }
        for (const unsigned lane : SetBits(to.lanes)) {
            const std::uint64_t value = in.read_lane(source, lane);
            std::memcpy(element.of(lane), &value, size);
        }
    }
}

void copy_sources(Instruction& instruction, const Registers& registers, std::span<Row> rows) {
    std::uint16_t row = 0;
    for (Operand& source : std::span(instruction.sources).subspan(1)) {
        if (source.present()) {
            std::copy_n(registers.read(source), source.rows, &rows[row]);
            source = {.kind = Operand::Kind::Register, .rows = source.rows, .index = row};
            row += source.rows;
        }
    }
}

void transfer(const Instruction& instruction, Space space, const LanePlaces<std::byte>& places,
              const Registers& in, const Registers& out) {
    switch (instruction.opcode) {
        case Opcode::Load:
            load(instruction, {places.base, places.offsets, places.lanes, places.offset_mask}, out);
            break;
        case Opcode::Store: store(instruction, places, in); break;
        default: apply_atomic(instruction, space, places, in, out);
    }
}

}  // namespace warpscope
