// Arithmetic on halves, on pairs, and on a float with halves.
#include "functional/compute/lanewise.h"
#include "functional/compute/values.h"
#include "support/fp/arithmetic.h"
#include "support/fp/convert.h"
#include "support/fp/transcendental.h"

namespace warpscope::compute {
namespace {

/// Exact, or rounded so that rounding again to the instruction's type is right.
double element_result(const Instruction& instruction, float a, float b, float c) {
    const auto fused = [&](float x, float y, float z) -> double {
        const double sum = fp::fma_to_odd(x, y, z);
        return sum != 0 ? sum : fp::fma(x, y, z, round_of(instruction));  // For a zero's sign.
    };
    switch (instruction.opcode) {
        case Opcode::Add: return fused(a, 1, b);
        case Opcode::Sub: return fused(a, 1, -b);
        case Opcode::Mul: return static_cast<double>(a) * b;
        case Opcode::Fma:
            return fused(instruction.mode == Mode::AddendLessProduct ? -a : a, b,
                         instruction.mode == Mode::ProductLessAddend ? -c : c);
        case Opcode::Neg: return -a;
        case Opcode::Abs: return std::fabs(a);
        case Opcode::Tanh: return fp::tanh(a);
        case Opcode::Ex2: return fp::exp2(a);
        default: return extreme(instruction, instruction.opcode == Opcode::Min, a, b);
    }
}

std::uint64_t finish(const Instruction& instruction, double result) {
    const Type type = instruction.type;
    result = instruction.saturate ? fp::saturate(result) : result;
    result = instruction.relu && result <= 0 ? 0 : result;
    const fp::Round round = round_of(instruction);
    return encode_float(instruction.flush_to_zero ? flush_if_tiny(result, type, round) : result,
                        type, round);
}

void compute_elements(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const Type type = instruction.type;
    // With mixed types, all but the addend are halves.
    const unsigned halves =
        instruction.source_type == Type::None ? 0 : (instruction.opcode == Opcode::Fma ? 2 : 1);
    for (const unsigned lane : SetBits(lanes)) {
        std::uint64_t result = 0;
        for (unsigned element = 0; element < elements_in(type); ++element) {
            const auto source = [&](unsigned i) {
                const Operand operand = instruction.sources[i];
                return operand.present()
                           ? static_cast<float>(source_element(
                                 instruction, registers.read_lane(operand, lane),
                                 i < halves ? instruction.source_type : type, element))
                           : 0;
            };
            result |=
                finish(instruction, element_result(instruction, source(0), source(1), source(2)))
                << (element * element_bits(type));
        }
        registers.write_lane(instruction.destinations[0], lane, result);
    }
}

/// The forms with no modifier, on one half or on a pair.
template <float (*kWiden)(std::uint16_t), std::uint16_t (*kNarrow)(float), bool kIsPair>
struct Plain {
    static constexpr std::uint32_t kMinusZeros = 0x80008000;

    static std::uint32_t fused(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const auto element = [&](unsigned shift) -> std::uint32_t {
            const auto of = [shift](std::uint32_t word) {
                return kWiden(static_cast<std::uint16_t>(word >> shift));
            };
            return kNarrow(fp::fma_to_odd_float(of(a), of(b), of(c)));
        };
        return kIsPair ? element(16) << 16 | element(0) : element(0);
    }
    static std::uint32_t add(std::uint32_t a, std::uint32_t b) {
        return fused(a, kNarrow(1) * 0x10001U, b);
    }
    static std::uint32_t subtract(std::uint32_t a, std::uint32_t b) {
        return add(a, b ^ kMinusZeros);
    }
    static std::uint32_t multiply(std::uint32_t a, std::uint32_t b) {
        return fused(a, b, kMinusZeros);
    }

    static Handlers handlers(Opcode opcode) {
        switch (opcode) {
            case Opcode::Add: return kVector<add>;
            case Opcode::Sub: return kVector<subtract>;
            case Opcode::Mul: return kVector<multiply>;
            case Opcode::Fma: return kVector<fused>;
            default: return {compute_elements};
        }
    }
};

}  // namespace

Handlers packed_handlers(const Instruction& instruction) {
    const bool plain = round_of(instruction) == fp::Round::Nearest && !instruction.flush_to_zero &&
                       !instruction.saturate && !instruction.relu &&
                       instruction.source_type == Type::None && instruction.mode == Mode::None;
    const Opcode opcode = instruction.opcode;
    switch (plain ? instruction.type : Type::None) {
        case Type::F16: return Plain<fp::from_half, fp::to_half, false>::handlers(opcode);
        case Type::F16x2: return Plain<fp::from_half, fp::to_half, true>::handlers(opcode);
        case Type::Bf16: return Plain<fp::from_brain, fp::to_brain, false>::handlers(opcode);
        case Type::Bf16x2: return Plain<fp::from_brain, fp::to_brain, true>::handlers(opcode);
        default: return {compute_elements};
    }
}

}  // namespace warpscope::compute
