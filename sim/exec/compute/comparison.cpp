// setp, and how a test's result reaches its predicates.
#include "exec/compute/lanewise.h"

namespace warpscope::compute {
namespace {

// clang-format off
template <class T> bool less(T a, T b) { return a < b; }
template <class T> bool greater(T a, T b) { return a > b; }
template <class T> bool equal(T a, T b) { return a == b; }
template <class T> bool at_most(T a, T b) { return a <= b; }
template <class T> bool at_least(T a, T b) { return a >= b; }
template <class T> bool differs(T a, T b) { return a < b || a > b; }
template <class T> bool ordered(T a, T b) { return !std::isunordered(a, b); }
// clang-format on

/// An unordered comparison is the negation of an ordered one, which is what the handlers compute.
bool is_negated(Compare compare) {
    return (compare >= Compare::Equ && compare <= Compare::Geu) || compare == Compare::Nan;
}

template <auto kTest>
bool with_flush(float a, float b) {
    return kTest(fp::flush_to_zero(a), fp::flush_to_zero(b));
}

template <class T, auto kTest>
Handlers handlers_for(const Instruction& instruction) {
    if constexpr (std::is_same_v<T, float>) {
        if (instruction.flush_to_zero) {
            return kScalar<with_flush<kTest>>;
        }
    }
    if constexpr (sizeof(T) == 4) {
        return kVector<kTest>;
    } else {
        return kScalar<kTest>;
    }
}

template <class T>
Handlers handlers_of_type(const Instruction& instruction) {
    switch (instruction.compare) {
        case Compare::Eq:
        case Compare::Neu: return handlers_for<T, equal<T>>(instruction);
        case Compare::Ne:
        case Compare::Equ: return handlers_for<T, differs<T>>(instruction);
        case Compare::Lt:
        case Compare::Geu: return handlers_for<T, less<T>>(instruction);
        case Compare::Le:
        case Compare::Gtu: return handlers_for<T, at_most<T>>(instruction);
        case Compare::Gt:
        case Compare::Leu: return handlers_for<T, greater<T>>(instruction);
        case Compare::Ge:
        case Compare::Ltu: return handlers_for<T, at_least<T>>(instruction);
        default:
            if constexpr (std::is_floating_point_v<T>) {
                return handlers_for<T, ordered<T>>(instruction);
            }
            return {};
    }
}

LaneMask combined(Combine combine, LaneMask result, LaneMask other) {
    switch (combine) {
        case Combine::And: return result & other;
        case Combine::Or: return result | other;
        case Combine::Xor: return result ^ other;
        default: return result;
    }
}

}  // namespace

void write_predicates(const Instruction& instruction, const Registers& registers, LaneMask result,
                      LaneMask lanes) {
    result = is_negated(instruction.compare) ? ~result : result;
    const LaneMask other = registers.predicate(instruction.sources[2]);
    registers.set_predicate(instruction.destinations[0],
                            combined(instruction.combine, result, other), lanes);
    if (instruction.destinations[1].present()) {
        registers.set_predicate(instruction.destinations[1],
                                combined(instruction.combine, ~result, other), lanes);
    }
}

Handlers comparison_handlers(const Instruction& instruction) {
    const auto choose = [&]<class T>(T) { return handlers_of_type<T>(instruction); };
    return is_float(instruction.type) ? by_float_type(instruction.type, choose)
                                      : by_integer_type(instruction.type, choose);
}

}  // namespace warpscope::compute
