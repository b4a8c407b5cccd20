// setp and set, and how a test's result reaches its predicates.
#include <compare>

#include "functional/compute/lanewise.h"
#include "functional/compute/values.h"

namespace warpscope::compute {
namespace {

/// A 64-bit integer, compared by halves as its rows hold it. `High` has its sign.
template <class High>
struct Long {
    std::uint32_t low;
    High high;

    bool operator==(Long other) const {
        return ((low ^ other.low) | static_cast<std::uint32_t>(high ^ other.high)) == 0;
    }
    bool operator<(Long other) const {
        return (static_cast<unsigned>(high < other.high) |
                (static_cast<unsigned>(high == other.high) &
                 static_cast<unsigned>(low < other.low))) != 0;
    }
    bool operator>(Long other) const { return other < *this; }
    bool operator<=(Long other) const { return !(other < *this); }
    bool operator>=(Long other) const { return !(*this < other); }
};

}  // namespace

template <class High>
class Source<Long<High>> : Source<Halves> {
public:
    using Source<Halves>::Source;

    Long<High> operator[](unsigned lane) const {
        const Halves halves = Source<Halves>::operator[](lane);
        return {halves.low, static_cast<High>(halves.high)};
    }
};

namespace {

// clang-format off
template <class T> bool less(T a, T b) { return a < b; }
template <class T> bool greater(T a, T b) { return a > b; }
template <class T> bool equal(T a, T b) { return a == b; }
template <class T> bool at_most(T a, T b) { return a <= b; }
template <class T> bool at_least(T a, T b) { return a >= b; }
template <class T> bool differs(T a, T b) { return std::is_floating_point_v<T> ? a < b || a > b : a != b; }
template <class T> bool ordered(T a, T b) { return !std::isunordered(a, b); }
// clang-format on

/// An unordered comparison is the negation of an ordered one, which is what the handlers compute.
bool is_negated(Compare compare) {
    return compare == Compare::Equ || compare == Compare::Neu || compare == Compare::Ltu ||
           compare == Compare::Leu || compare == Compare::Gtu || compare == Compare::Geu ||
           compare == Compare::Nan;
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
    if constexpr (sizeof(T) == 4 || std::is_class_v<T>) {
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

bool holds(Compare compare, std::partial_ordering order) {
    if (order == std::partial_ordering::unordered) {
        return is_negated(compare);
    }
    switch (compare) {
        case Compare::Eq:
        case Compare::Equ: return std::is_eq(order);
        case Compare::Ne:
        case Compare::Neu: return std::is_neq(order);
        case Compare::Lt:
        case Compare::Ltu: return std::is_lt(order);
        case Compare::Le:
        case Compare::Leu: return std::is_lteq(order);
        case Compare::Gt:
        case Compare::Gtu: return std::is_gt(order);
        case Compare::Ge:
        case Compare::Geu: return std::is_gteq(order);
        default: return compare == Compare::Num;
    }
}

/// The lanes in which the test holds for each element of `type`, before they are combined.
std::array<LaneMask, 2> test_elements(const Instruction& instruction, Type type,
                                      const Registers& registers, LaneMask lanes) {
    std::array<LaneMask, 2> results = {};
    for (const unsigned lane : SetBits(lanes)) {
        const std::uint64_t a = registers.read_lane(instruction.sources[0], lane);
        const std::uint64_t b = registers.read_lane(instruction.sources[1], lane);
        for (unsigned i = 0; i < elements_in(type); ++i) {
            const std::partial_ordering order =
                holds_floats(type) ? source_element(instruction, a, type, i) <=>
                                         source_element(instruction, b, type, i)
                                   : integer_value(a, type) <=> integer_value(b, type);
            results[i] |= holds(instruction.compare, order) ? kLaneBits[lane] : 0;
        }
    }
    return results;
}

void test_halves(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const std::array<LaneMask, 2> results =
        test_elements(instruction, instruction.type, registers, lanes);
    const LaneMask other = registers.predicate(instruction.sources[2]);
    for (unsigned i = 0; i < 2 && instruction.destinations[i].present(); ++i) {
        registers.set_predicate(instruction.destinations[i],
                                combined(instruction.combine, results[i], other), lanes);
    }
}

void set_value(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    const Type type = instruction.type;
    const unsigned elements = elements_in(instruction.source_type);
    const unsigned bits = bits_in(type) / elements;
    const std::uint64_t truth =
        holds_floats(type) ? encode_float(1, type, fp::Round::Nearest) : bit(bits) - 1;
    const std::array<LaneMask, 2> results =
        test_elements(instruction, instruction.source_type, registers, lanes);
    const LaneMask other = registers.predicate(instruction.sources[2]);
    for (const unsigned lane : SetBits(lanes)) {
        std::uint64_t value = 0;
        for (unsigned i = 0; i < elements; ++i) {
            value |= (combined(instruction.combine, results[i], other) & kLaneBits[lane]) != 0
                         ? truth << (i * bits)
                         : 0;
        }
        registers.write_lane(instruction.destinations[0], lane, value);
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
    if (instruction.opcode == Opcode::Set || is_half(instruction.type)) {
        return {instruction.opcode == Opcode::Set ? set_value : test_halves};
    }
    const auto choose = [&]<class T>(T) {
        using High = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;
        constexpr bool kIsLong = std::is_integral_v<T> && sizeof(T) == 8;
        return handlers_of_type<std::conditional_t<kIsLong, Long<High>, T>>(instruction);
    };
    return is_float(instruction.type) ? by_float_type(instruction.type, choose)
                                      : by_integer_type(instruction.type, choose);
}

}  // namespace warpscope::compute
