// Turns a function of one lane's values into a handler for a whole warp.
#pragma once

#include <type_traits>
#include <utility>

#include "functional/compute/compute.h"
#include "support/bits.h"
#include "support/fp/format.h"
#include "support/host_vectors.h"

namespace warpscope::compute {

/// One handler, compiled for each kind of host.
struct Handlers {
    ComputeHandler baseline = nullptr;
    ComputeHandler avx2 = baseline;
};

/// A source operand, read as a T.
template <class T>
class Source {
public:
    Source(const Registers& registers, Operand operand) : rows_(registers.read(operand)) {}

    T operator[](unsigned lane) const {
        if constexpr (sizeof(T) == 8) {
            return std::bit_cast<T>(rows_[0][lane] | std::uint64_t{rows_[1][lane]} << 32);
        } else if constexpr (sizeof(T) == 4) {
            return std::bit_cast<T>(rows_[0][lane]);
        } else {
            return static_cast<T>(rows_[0][lane]);
        }
    }

private:
    const Row* rows_;
};

template <>
class Source<bool> {
public:
    Source(const Registers& registers, Operand operand) : lanes_(registers.predicate(operand)) {}

    bool operator[](unsigned lane) const { return (lanes_ & kLaneBits[lane]) != 0; }

private:
    LaneMask lanes_;
};

/// A 64-bit value as its rows hold it. Joining and splitting the halves costs more than a carry.
struct Halves {
    std::uint32_t low;
    std::uint32_t high;
};

template <>
class Source<Halves> {
public:
    Source(const Registers& registers, Operand operand) : rows_(registers.read(operand)) {}

    Halves operator[](unsigned lane) const { return {rows_[0][lane], rows_[1][lane]}; }

private:
    const Row* rows_;
};

/// A word that is known to be the same in all lanes.
struct Uniform {
    std::uint32_t value;
};

template <>
class Source<Uniform> {
public:
    Source(const Registers& registers, Operand operand) : value_((*registers.read(operand))[0]) {}

    Uniform operator[](unsigned /*lane*/) const { return {value_}; }

private:
    std::uint32_t value_;
};

template <class T>
auto result_bits(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return fp::bits_of(fp::canonical(value));
    } else if constexpr (sizeof(T) == 8) {
        return static_cast<std::uint64_t>(value);
    } else {
        return static_cast<std::uint32_t>(
            std::conditional_t<std::is_signed_v<T>, int, unsigned>{value});
    }
}

/// Applies setp's combination and second destination, where the instruction has them.
void write_predicates(const Instruction& instruction, const Registers& registers, LaneMask result,
                      LaneMask lanes);

/// Computes all 32 lanes with no branch, then keeps the active ones.
template <class LaneFunction>
void compute_all(const Instruction& instruction, const Registers& registers, LaneMask lanes,
                 LaneFunction function) {
    using Result = decltype(function(0U));
    if constexpr (std::is_same_v<Result, bool>) {
        write_predicates(instruction, registers, lanes_where(function), lanes);
    } else {
        std::array<Row, sizeof(Result) == 8 ? 2 : 1> results;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            if constexpr (std::is_same_v<Result, Halves>) {
                const Halves halves = function(lane);
                results[0][lane] = halves.low;
                results[1][lane] = halves.high;
            } else {
                const auto bits = result_bits(function(lane));
                results[0][lane] = static_cast<std::uint32_t>(bits);
                if constexpr (sizeof(Result) == 8) {
                    results[1][lane] = static_cast<std::uint32_t>(bits >> 32);
                }
            }
        }
        Row* destination = registers.write(instruction.destinations[0]);
        for (std::size_t half = 0; half < results.size(); ++half) {
            blend(destination[half], results[half], lanes);
        }
    }
}

/// Computes only the active lanes, for work that is slow or does not vectorise.
template <class LaneFunction>
void compute_active(const Instruction& instruction, const Registers& registers, LaneMask lanes,
                    LaneFunction function) {
    if constexpr (std::is_same_v<decltype(function(0U)), bool>) {
        compute_all(instruction, registers, lanes, function);
    } else {
        for (const unsigned lane : SetBits(lanes)) {
            registers.write_lane(instruction.destinations[0], lane, result_bits(function(lane)));
        }
    }
}

/// A function of one lane, given the instruction's sources as the types of its parameters. It may
/// take the instruction first, to read its modifiers.
template <class Result, class... Args>
struct Binder {
    template <auto kFunction, std::size_t... kIndex>
    static auto bind(const Instruction& instruction, const Registers& registers,
                     std::index_sequence<kIndex...> /*operands*/) {
        return [&instruction,
                ... sources = Source<Args>(registers, instruction.sources[kIndex])](unsigned lane) {
            if constexpr (std::is_same_v<Result, double>) {
                return fp::with_payload(call<kFunction>(instruction, sources[lane]...),
                                        sources[lane]...);
            } else {
                return call<kFunction>(instruction, sources[lane]...);
            }
        };
    }

    template <auto kFunction>
    static Result call([[maybe_unused]] const Instruction& instruction, Args... sources) {
        if constexpr (std::is_invocable_v<decltype(kFunction), Args...>) {
            return kFunction(sources...);
        } else {
            return kFunction(instruction, sources...);
        }
    }

    using Operands = std::index_sequence_for<Args...>;
};

template <class Result, class... Args>
Binder<Result, Args...> binder_for(Result (*)(Args...));
template <class Result, class... Args>
Binder<Result, Args...> binder_for(Result (*)(const Instruction&, Args...));

template <auto kFunction>
auto lane_function(const Instruction& instruction, const Registers& registers) {
    using Bound = decltype(binder_for(kFunction));
    return Bound::template bind<kFunction>(instruction, registers, typename Bound::Operands{});
}

template <auto kFunction>
void run_scalar(const Instruction& instruction, const Registers& registers, LaneMask lanes) {
    compute_active(instruction, registers, lanes, lane_function<kFunction>(instruction, registers));
}

template <auto kFunction>
[[gnu::flatten]] void run_baseline(const Instruction& instruction, const Registers& registers,
                                   LaneMask lanes) {
    compute_all(instruction, registers, lanes, lane_function<kFunction>(instruction, registers));
}

template <auto kFunction>
inline constexpr Handlers kScalar = {run_scalar<kFunction>};

#if defined(__x86_64__)
template <auto kFunction>
WARPSCOPE_FOR_AVX2 void run_avx2(const Instruction& instruction, const Registers& registers,
                                 LaneMask lanes) {
    compute_all(instruction, registers, lanes, lane_function<kFunction>(instruction, registers));
}

/// `kWithFma` gives the same results, and may use the host's fused multiply-add.
template <auto kFunction, auto kWithFma = kFunction>
inline constexpr Handlers kVector = {run_baseline<kFunction>, run_avx2<kWithFma>};
#else
template <auto kFunction, auto kWithFma = kFunction>
inline constexpr Handlers kVector = {run_baseline<kFunction>};
#endif

/// Calls `choose` with a value of the C++ type that stands for a 16-, 32- or 64-bit integer type.
template <class Choose>
Handlers by_integer_type(Type type, Choose choose) {
    if (size_of(type) == 8) {
        return is_signed(type) ? choose(std::int64_t{}) : choose(std::uint64_t{});
    }
    if (size_of(type) == 4) {
        return is_signed(type) ? choose(std::int32_t{}) : choose(std::uint32_t{});
    }
    return is_signed(type) ? choose(std::int16_t{}) : choose(std::uint16_t{});
}

/// For operations whose low bits do not depend on the sign or on higher bits.
template <class Choose>
Handlers by_rows(Type type, Choose choose) {
    return size_of(type) == 8 ? choose(std::uint64_t{}) : choose(std::uint32_t{});
}

template <class Choose>
Handlers by_float_type(Type type, Choose choose) {
    return type == Type::F64 ? choose(double{}) : choose(float{});
}

inline fp::Round round_of(const Instruction& instruction) {
    switch (instruction.rounding) {
        case Rounding::Rz:
        case Rounding::Rzi: return fp::Round::Zero;
        case Rounding::Rm:
        case Rounding::Rmi: return fp::Round::Down;
        case Rounding::Rna:
        case Rounding::Rp:
        case Rounding::Rpi: return fp::Round::Up;
        default: return fp::Round::Nearest;
    }
}

/// Applies .ftz to a source or a result.
template <class T>
T flushed(const Instruction& instruction, T value) {
    return instruction.flush_to_zero ? fp::flush_to_zero(value) : value;
}

// Each family of instructions has a file of its own.
Handlers integer_handlers(const Instruction& instruction);
Handlers float_handlers(const Instruction& instruction);
Handlers bitwise_handlers(const Instruction& instruction);
Handlers comparison_handlers(const Instruction& instruction);
Handlers conversion_handlers(const Instruction& instruction);
Handlers movement_handlers(const Instruction& instruction);
Handlers packed_handlers(const Instruction& instruction);
Handlers collective_handlers(const Instruction& instruction);

}  // namespace warpscope::compute
