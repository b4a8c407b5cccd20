// The arithmetic of atom and red.
#include "functional/compute/compute.h"
#include "functional/compute/values.h"
#include "support/fp/arithmetic.h"
#include "support/fp/format.h"

namespace warpscope {
namespace {

std::uint64_t on_halves(Mode operation, Type type, std::uint64_t old, std::uint64_t operand) {
    std::uint64_t result = 0;
    for (unsigned shift = 0; shift < bits_in(type); shift += 16) {
        const auto a = static_cast<float>(compute::decode_float(old >> shift, type));
        const auto b = static_cast<float>(compute::decode_float(operand >> shift, type));
        const double value = operation == Mode::Add
                                 ? fp::fma_to_odd(a, 1, b)
                                 : compute::extreme({}, operation == Mode::Min, a, b);
        result |= compute::encode_float(value, type, fp::Round::Nearest) << shift;
    }
    return result;
}

std::uint64_t float_sum(Type type, Space space, std::uint64_t a, std::uint64_t b) {
    if (type == Type::F64) {
        const auto first = std::bit_cast<double>(a);
        const auto second = std::bit_cast<double>(b);
        // On an H100, the L2 passes a NaN on as it is. In shared memory a loop of instructions
        // adds.
        if (space != Space::Shared && (std::isnan(first) || std::isnan(second))) {
            return std::isnan(second) ? b : a;
        }
        return fp::with_payload(second + first, second, first);
    }
    // The manual: on global memory, the single-precision add flushes subnormals.
    const auto flush = [space](float x) {
        return space == Space::Shared ? x : fp::flush_to_zero(x);
    };
    const auto value = [&](std::uint64_t bits) {
        return flush(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    };
    return fp::bits_of(fp::canonical(flush(value(a) + value(b))));
}

}  // namespace

std::uint64_t atomic_result(Mode operation, Type type, Space space, std::uint64_t old,
                            std::uint64_t b, std::uint64_t c) {
    if (is_half(type)) {
        return on_halves(operation, type, old, b);
    }
    // At the top of the word, values of any width compare rightly.
    const auto key = [type](std::uint64_t value) {
        return (value << (64 - 8 * size_of(type))) ^ (is_signed(type) ? std::uint64_t{1} << 63 : 0);
    };
    switch (operation) {
        case Mode::Add: return is_float(type) ? float_sum(type, space, old, b) : old + b;
        case Mode::Min: return key(b) < key(old) ? b : old;
        case Mode::Max: return key(b) > key(old) ? b : old;
        case Mode::Inc: return key(old) >= key(b) ? 0 : old + 1;
        case Mode::Dec: return key(old) == 0 || key(old) > key(b) ? b : old - 1;
        case Mode::And: return old & b;
        case Mode::Or: return old | b;
        case Mode::Xor: return old ^ b;
        case Mode::Cas: return key(old) == key(b) ? c : old;
        default: return b;
    }
}

}  // namespace warpscope
