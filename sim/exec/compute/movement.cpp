// Moves and selections within a lane, and shuffles and votes between lanes.
#include "exec/compute/lanewise.h"

namespace warpscope::compute {
namespace {

template <class U>
U copy(U a) {
    return a;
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

/// The lane that `lane` reads, or -1 if that lies beyond its segment.
int shuffle_source(Mode mode, int lane, std::uint32_t b, std::uint32_t c) {
    const auto distance = static_cast<int>(b & 31);
    const auto segment = static_cast<int>((c >> 8) & 31);
    const int bound = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
    if (mode == Mode::Up) {
        return lane - distance >= bound ? lane - distance : -1;
    }
    int source = (lane & segment) | (distance & ~segment);
    if (mode != Mode::Index) {
        source = mode == Mode::Down ? lane + distance : lane ^ distance;
    }
    return source <= bound ? source : -1;
}

void shuffle(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const Row& values = *registers.read(instruction.sources[0]);
    const Row& b = *registers.read(instruction.sources[1]);
    const Row& c = *registers.read(instruction.sources[2]);
    Row result = values;
    LaneMask in_range = 0;
    for (const unsigned lane : SetBits(lanes)) {
        const int source =
            shuffle_source(instruction.mode, static_cast<int>(lane), b[lane], c[lane]);
        if (source >= 0) {
            result[lane] = values[static_cast<unsigned>(source)];
            in_range |= kLaneBits[lane];
        }
    }
    blend(*registers.write(instruction.destinations[0]), result, lanes);
    if (instruction.destinations[1].present()) {
        registers.set_predicate(instruction.destinations[1], in_range, lanes);
    }
}

void vote(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const LaneMask ayes = registers.predicate(instruction.sources[0]);
    const Row& members = *registers.read(instruction.sources[1]);
    for (const unsigned lane : SetBits(lanes)) {
        const LaneMask voters = members[lane] & lanes;
        const LaneMask ballot = ayes & voters;
        if (instruction.mode == Mode::Ballot) {
            registers.write_lane(instruction.destinations[0], lane, ballot);
            continue;
        }
        const bool uniformly_false = instruction.mode == Mode::Uniform && ballot == 0;
        const bool carried = instruction.mode == Mode::Any ? ballot != 0 : ballot == voters;
        registers.set_predicate(instruction.destinations[0],
                                carried || uniformly_false ? kAllLanes : 0, kLaneBits[lane]);
    }
}

void active_mask(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    for (const unsigned lane : SetBits(lanes)) {
        registers.write_lane(instruction.destinations[0], lane, lanes);
    }
}

}  // namespace

Handlers movement_handlers(const Instruction& instruction) {
    switch (instruction.opcode) {
        case Opcode::Pack: return {pack};
        case Opcode::Unpack: return {unpack};
        case Opcode::Shfl: return {shuffle};
        case Opcode::Vote: return {vote};
        case Opcode::Activemask: return {active_mask};
        case Opcode::Selp:
            return by_rows(instruction.type, []<class U>(U) { return kVector<select<U>>; });
        default:
            return instruction.type == Type::Pred
                       ? Handlers{copy_predicate}
                       : by_rows(instruction.type, []<class U>(U) { return kVector<copy<U>>; });
    }
}

}  // namespace warpscope::compute
