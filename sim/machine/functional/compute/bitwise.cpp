// Logic, shifts and bit fields.
#include <algorithm>
#include <cstdlib>

#include "functional/compute/lanewise.h"

namespace warpscope::compute {
namespace {

using Word = std::uint32_t;

template <class T>
constexpr Word kWidth = 8 * sizeof(T);

// clang-format off
template <class U> U both(U a, U b) { return a & b; }
template <class U> U either(U a, U b) { return a | b; }
template <class U> U differing(U a, U b) { return a ^ b; }
template <class U> U complement(U a) { return ~a; }
template <class T> T is_zero(T a) { return a == 0 ? 1 : 0; }
template <class U> U shift_left(U a, Word distance) { return distance < kWidth<U> ? a << distance : 0; }
template <class U> Word population(U a) { return static_cast<Word>(std::popcount(a)); }
template <class U> Word leading_zeros(U a) { return static_cast<Word>(std::countl_zero(a)); }
// clang-format on

template <class T>
T shift_right(T a, Word distance) {
    const auto shifted = static_cast<T>(a >> std::min(distance, kWidth<T> - 1));
    return std::is_signed_v<T> || distance < kWidth<T> ? shifted : 0;
}

template <class T, T (*kShift)(T, Word)>
T by_constant(T a, Uniform distance) {
    return kShift(a, distance.value);
}

/// Wasm's vectors, and SSE's, shift only by one distance for all lanes.
template <class T, T (*kShift)(T, Word)>
constexpr Handlers kConstantShift = {run_baseline<by_constant<T, kShift>>, kVector<kShift>.avx2};

Handlers constant_shift_handlers(const Instruction& instruction) {
    if (instruction.opcode == Opcode::Shl) {
        return kConstantShift<Word, shift_left<Word>>;
    }
    return is_signed(instruction.type) ? kConstantShift<std::int32_t, shift_right<std::int32_t>>
                                       : kConstantShift<Word, shift_right<Word>>;
}

Word funnel_shift(const Instruction& instruction, Word low, Word high, Word amount) {
    const Mode mode = instruction.mode;
    const bool wraps = mode == Mode::LeftWrap || mode == Mode::RightWrap;
    const Word distance = wraps ? amount % 32 : std::min<Word>(amount, 32);
    const bool left = mode == Mode::LeftWrap || mode == Mode::LeftClamp;
    return static_cast<Word>((std::uint64_t{high} << 32 | low) >>
                             (left ? 32 - distance : distance));
}

Word look_up(Word a, Word b, Word c, Word table) {
    Word result = 0;
    for (const unsigned row : SetBits(table & 0xff)) {
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
}

/// lop3 with a second result: whether the first is not zero, combined with a predicate.
void look_up_and_test(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const LaneMask other = registers.predicate(instruction.sources[4]);
    run_scalar<look_up>(instruction, registers, lanes);
    const Row& result = *registers.write(instruction.destinations[0]);
    const LaneMask set = lanes_where([&](unsigned lane) { return result[lane] != 0; });
    if (instruction.destinations[1].present()) {
        registers.set_predicate(instruction.destinations[1],
                                instruction.mode == Mode::And ? set & other : set | other, lanes);
    }
}

Word selector_for(Mode mode, Word selectors, Word byte) {
    const Word s = selectors & 3;
    switch (mode) {
        case Mode::Forward: return s + byte;
        case Mode::Backward: return (s - byte) & 7;
        case Mode::ReplicateByte: return s;
        case Mode::ClampLeft: return std::max(s, byte);
        case Mode::ClampRight: return std::min(s, byte);
        case Mode::ReplicateHalf: return s % 2 * 2 + byte % 2;
        default: return selectors >> (4 * byte);
    }
}

Word permute(const Instruction& instruction, Word low, Word high, Word selectors) {
    const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
    Word result = 0;
    for (Word i = 0; i < 4; ++i) {
        const Word selector = selector_for(instruction.mode, selectors, i);
        const auto byte = static_cast<Word>(bytes >> (8 * (selector & 7))) & 0xff;
        result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * i);
    }
    return result;
}

template <class U>
U reverse(U a) {
    U result = 0;
    for (const unsigned position : SetBits(a)) {
        result |= U{1} << (kWidth<U> - 1 - position);
    }
    return result;
}

template <class U>
Word find_highest(const Instruction& instruction, U a) {
    const bool negative = is_signed(instruction.type) && a >> (kWidth<U> - 1) != 0;
    const Word zeros = leading_zeros<U>(negative ? ~a : a);
    if (zeros == kWidth<U>) {
        return ~Word{0};
    }
    return instruction.mode == Mode::ShiftAmount ? zeros : kWidth<U> - 1 - zeros;
}

template <class U>
U low_bits(Word count) {
    return ~shift_left<U>(~U{0}, count);
}

/// A field's position or length, which the manual restricts to 0 to 255. Beyond that an H100 takes
/// the low byte for 32 bits, and the whole word for 64.
template <class U>
Word field_operand(Word operand) {
    return sizeof(U) == sizeof(Word) ? operand & 0xff : std::min<Word>(operand, 0xff);
}

template <class U>
U extract(const Instruction& instruction, U a, Word position_operand, Word length_operand) {
    const Word position = field_operand<U>(position_operand);
    const Word length = field_operand<U>(length_operand);
    const U within = low_bits<U>(std::min(length, kWidth<U> - std::min(position, kWidth<U>)));
    const bool extend = is_signed(instruction.type) && length > 0 &&
                        ((a >> std::min(position + length - 1, kWidth<U> - 1)) & 1) != 0;
    return (shift_right(a, position) & within) | (extend ? ~within : 0);
}

template <class U>
U insert(U field, U base, Word position_operand, Word length_operand) {
    const Word position = field_operand<U>(position_operand);
    const U mask = shift_left(low_bits<U>(field_operand<U>(length_operand)), position);
    return (base & ~mask) | (shift_left(field, position) & mask);
}

Word find_nth(Word mask, Word base, std::int32_t offset) {
    std::int64_t wanted = std::max<std::int64_t>(std::abs(std::int64_t{offset}), 1);
    for (Word position = base; position<32; position += offset> 0 ? 1 : ~Word{0}) {
        wanted -= (mask >> position) & 1;
        if (wanted == 0 || offset == 0) {
            return wanted == 0 ? position : ~Word{0};
        }
    }
    return ~Word{0};
}

Word clamped_or_wrapped(const Instruction& instruction, Word bits) {
    return instruction.mode == Mode::Wrap ? bits % 32 : std::min<Word>(bits, 32);
}

Word extend(const Instruction& instruction, Word a, Word bits) {
    return extract<Word>(instruction, a, 0, clamped_or_wrapped(instruction, bits));
}

Word make_mask(const Instruction& instruction, Word position, Word bits) {
    return shift_left(low_bits<Word>(clamped_or_wrapped(instruction, bits)),
                      clamped_or_wrapped(instruction, position));
}

/// A predicate is one word for the whole warp.
void predicate_logic(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const LaneMask a = registers.predicate(instruction.sources[0]);
    const LaneMask b = registers.predicate(instruction.sources[1]);
    const auto result = [&] {
        switch (instruction.opcode) {
            case Opcode::And: return a & b;
            case Opcode::Or: return a | b;
            case Opcode::Xor: return a ^ b;
            default: return ~a;
        }
    };
    registers.set_predicate(instruction.destinations[0], result(), lanes);
}

template <class U>
Handlers handlers_of_width(Opcode opcode) {
    switch (opcode) {
        case Opcode::And: return kVector<both<U>>;
        case Opcode::Or: return kVector<either<U>>;
        case Opcode::Xor: return kVector<differing<U>>;
        case Opcode::Not: return kVector<complement<U>>;
        case Opcode::Shl: return kVector<shift_left<U>>;
        case Opcode::Popc: return kScalar<population<U>>;
        case Opcode::Clz: return kScalar<leading_zeros<U>>;
        case Opcode::Brev: return kScalar<reverse<U>>;
        case Opcode::Bfind: return kScalar<find_highest<U>>;
        case Opcode::Bfe: return kScalar<extract<U>>;
        default: return kScalar<insert<U>>;
    }
}

}  // namespace

Handlers bitwise_handlers(const Instruction& instruction) {
    const Type type = instruction.type;
    if (type == Type::Pred) {
        return {predicate_logic};
    }
    if ((instruction.opcode == Opcode::Shl || instruction.opcode == Opcode::Shr) &&
        size_of(type) == sizeof(Word) && instruction.sources[1].kind == Operand::Kind::Constant) {
        return constant_shift_handlers(instruction);
    }
    switch (instruction.opcode) {
        case Opcode::Shr:
            return by_integer_type(type, []<class T>(T) { return kVector<shift_right<T>>; });
        case Opcode::Cnot:
            return by_integer_type(type, []<class T>(T) { return kScalar<is_zero<T>>; });
        case Opcode::Shf: return kScalar<funnel_shift>;
        case Opcode::Lop3:
            return instruction.mode == Mode::None ? kScalar<look_up> : Handlers{look_up_and_test};
        case Opcode::Fns: return kScalar<find_nth>;
        case Opcode::Szext: return kScalar<extend>;
        case Opcode::Bmsk: return kScalar<make_mask>;
        case Opcode::Prmt: return kScalar<permute>;
        default:
            return by_rows(type,
                           [&]<class U>(U) { return handlers_of_width<U>(instruction.opcode); });
    }
}

}  // namespace warpscope::compute
