// Moves and selections within a lane.
#include "functional/compute/lanewise.h"

namespace warpscope::compute {
namespace {

/// As a function of one lane, it would become the narrow copy that `copy_lanes` avoids.
template <std::size_t kRows>
void copy_rows(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const auto copy = [lanes](Row* to, const Row* from) {
        std::array<Row, kRows> values;
        copy_lanes<kRows * kWarpSize>(values.data(), from);
        for (std::size_t row = 0; row < kRows; ++row) {
            blend(to[row], values[row], lanes);
        }
    };
    on_best_instructions(copy, registers.write(instruction.destinations[0]),
                         registers.read(instruction.sources[0]));
}

template <class U>
U select(U a, U b, bool first) {
    const U chosen = 0 - static_cast<U>(first);
    return (a & chosen) | (b & ~chosen);
}

void copy_predicate(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    registers.set_predicate(instruction.destinations[0],
                            registers.predicate(instruction.sources[0]), lanes);
}

unsigned part_bits(const Instruction& instruction) {
    return 8 * size_of(instruction.type) / instruction.vector;
}

void pack(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const unsigned width = part_bits(instruction);
    for (const unsigned lane : SetBits(lanes)) {
        std::uint64_t whole = 0;
        for (unsigned i = 0; i < instruction.vector; ++i) {
            whole |= (registers.read_lane(instruction.sources[i], lane) % bit(width))
                     << (i * width);
        }
        registers.write_lane(instruction.destinations[0], lane, whole);
    }
}

void unpack(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const unsigned width = part_bits(instruction);
    for (const unsigned lane : SetBits(lanes)) {
        const std::uint64_t whole = registers.read_lane(instruction.sources[0], lane);
        for (unsigned i = 0; i < instruction.vector; ++i) {
            registers.write_lane(instruction.destinations[i], lane,
                                 (whole >> (i * width)) % bit(width));
        }
    }
}

template <class U>
U select_by_sign(const Instruction& instruction, U a, U b, std::uint32_t c) {
    const bool first = instruction.source_type == Type::S32
                           ? static_cast<std::int32_t>(c) >= 0
                           : flushed(instruction, std::bit_cast<float>(c)) >= 0;
    return first ? a : b;
}

/// Constant memory has no window, so lowering tests for it apart.
bool is_in_space(const Instruction& instruction, std::uint64_t address) {
    const auto within = [address](Address window) { return address >> 32 == window >> 32; };
    switch (instruction.space) {
        case Space::Shared: return within(kSharedWindow);
        case Space::Local: return within(kLocalWindow);
        case Space::Parameter: return within(kParameterWindow);
        case Space::Global: return !within(kSharedWindow) && !within(kLocalWindow);
        default: return false;
    }
}

}  // namespace

Handlers movement_handlers(const Instruction& instruction) {
    switch (instruction.opcode) {
        case Opcode::Step: return {[](const Instruction&, const Registers&, LaneMask) {}};
        case Opcode::Pack: return {pack};
        case Opcode::Unpack: return {unpack};
        case Opcode::Isspacep: return kScalar<is_in_space>;
        case Opcode::Slct:
            return by_rows(instruction.type, []<class U>(U) { return kScalar<select_by_sign<U>>; });
        case Opcode::Selp:
            return by_rows(instruction.type, []<class U>(U) { return kVector<select<U>>; });
        default:
            return instruction.type == Type::Pred
                       ? Handlers{copy_predicate}
                       : Handlers{size_of(instruction.type) == 8 ? copy_rows<2> : copy_rows<1>};
    }
}

}  // namespace warpscope::compute
