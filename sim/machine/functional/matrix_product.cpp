#include "functional/matrix_product.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>
#include <span>

#include "functional/compute/lanewise.h"
#include "functional/compute/values.h"
#include "isa/fragments.h"
#include "support/fp/arithmetic.h"
#include "support/fp/convert.h"

namespace warpscope {
namespace {

/// By rows. Doubles hold every element exactly, and every integer sum.
template <std::size_t kElements>
using Matrix = std::array<double, kElements>;
using Lanes = std::array<double, kWarpSize>;

double element_value(std::uint64_t bits, Type type) {
    return is_float(type) ? compute::decode_float(bits, type)
                          : static_cast<std::int32_t>(compute::integer_value(bits, type));
}

/// The registers that hold one matrix, and where their elements lie in it.
class Fragment {
public:
    /// Takes its registers from the front of `operands`. `index_of(lane, element)` must be the sum
    /// of what each bit of its arguments gives alone, as it is in every layout.
    Fragment(std::span<const Operand>& operands, unsigned elements, Type type, auto index_of)
        : type_(type),
          each_(elements_in_register(type)),
          operands_(operands.first(elements / kWarpSize / each_)) {
        operands = operands.subspan(operands_.size());
        spread(by_lane_, kWarpSize, [&](unsigned lane) { return index_of(lane, 0); });
        spread(by_element_, elements / kWarpSize,
               [&](unsigned element) { return index_of(0, element); });
    }

    void read(const Registers& registers, double* matrix) const {
        const unsigned* at = by_element_.data();
        for (const Operand operand : operands_) {
            for (unsigned i = 0; i < each_; ++i, ++at) {
                const Lanes values = decode(registers, operand, i * bits_in(type_));
                for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                    matrix[*at + by_lane_[lane]] = values[lane];
                }
            }
        }
    }

    void write(const Registers& registers, const double* matrix, auto encode) const {
        const unsigned* at = by_element_.data();
        for (const Operand operand : operands_) {
            for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                const double* own = matrix + by_lane_[lane];
                registers.write_lane(
                    operand, lane,
                    encode(own[at[0]]) | (each_ == 2 ? encode(own[at[1]]) << 16 : 0));
            }
            at += each_;
        }
    }

private:
    static void spread(std::span<unsigned> indices, unsigned count, auto index_of) {
        indices[0] = 0;
        for (unsigned done = 1; done < count; done *= 2) {
            const unsigned step = index_of(done);
            for (unsigned i = 0; i < done; ++i) {
                indices[done + i] = indices[i] + step;
            }
        }
    }

    Lanes decode(const Registers& registers, Operand operand, unsigned shift) const {
        const Row& row = *registers.read(operand);
        const auto all = [](auto value_in) {
            Lanes values;
            for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                values[lane] = static_cast<double>(value_in(lane));
            }
            return values;
        };
        const auto half = [&](unsigned lane) {
            return static_cast<std::uint16_t>(row[lane] >> shift);
        };
        switch (type_) {
            case Type::F16: return all([&](unsigned lane) { return fp::from_half(half(lane)); });
            case Type::Bf16: return all([&](unsigned lane) { return fp::from_brain(half(lane)); });
            case Type::F32:
                return all([&](unsigned lane) { return std::bit_cast<float>(row[lane]); });
            default: break;
        }
        return all([&](unsigned lane) {
            return element_value(registers.read_lane(operand, lane) >> shift, type_);
        });
    }

    Type type_;
    unsigned each_;
    std::span<const Operand> operands_;
    std::array<unsigned, kWarpSize> by_lane_;
    std::array<unsigned, 128> by_element_;
};

/// Each sum takes its terms in the order of k.
template <std::size_t kTogether = 8>
void accumulate(const MatrixShape& shape, const double* a, const double* b, double* sums,
                auto add_term) {
    const std::size_t n = shape.n;
    const std::size_t k = shape.k;
    for (std::size_t row = 0; row < std::size_t{shape.products()} * shape.m; ++row) {
        const double* own_b = b + (row < shape.m ? 0 : row / shape.m * k * n);
        for (std::size_t first = 0; first < n; first += kTogether) {
            std::array<double, kTogether> part;
            std::copy_n(sums + row * n + first, kTogether, part.begin());
            for (std::size_t term = 0; term < k; ++term) {
                for (std::size_t i = 0; i < kTogether; ++i) {
                    part[i] = add_term(a[row * k + term], own_b[term * n + first + i], part[i]);
                }
            }
            std::ranges::copy(part, sums + row * n + first);
        }
    }
}

std::uint64_t result_bits(const Instruction& instruction, double sum) {
    using Limits = std::numeric_limits<std::int32_t>;
    if (instruction.type != Type::S32) {
        return compute::encode_float(sum, instruction.type, fp::Round::Nearest, instruction.finite);
    }
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(
        instruction.finite ? std::clamp<double>(sum, Limits::min(), Limits::max()) : sum));
}

Fragment accumulator(std::span<const Operand>& operands, const MatrixShape& shape, Type type) {
    return {operands, accumulator_elements(shape) * kWarpSize, type,
            [&](unsigned lane, unsigned element) {
                const MatrixPlace place = shape.layout == FragmentLayout::QuadPairs
                                              ? quad_pair_place(type, lane, element)
                                              : accumulator_place(shape, lane, element);
                return place.row * shape.n + place.column;
            }};
}

void write_sums(const Instruction& instruction, std::span<const Operand> destinations,
                const Registers& registers, const double* sums) {
    const Fragment d = accumulator(destinations, instruction.matrix, instruction.type);
    if (instruction.type == Type::F32 && !instruction.finite) {
        return d.write(registers, sums, [](double sum) -> std::uint64_t {
            return compute::result_bits(static_cast<float>(sum));
        });
    }
    d.write(registers, sums, [&](double sum) { return result_bits(instruction, sum); });
}

Fragment left_factor(std::span<const Operand>& operands, const MatrixShape& shape) {
    return {operands, shape.products() * shape.m * shape.k, shape.a,
            [&](unsigned lane, unsigned element) {
                const FactorPlace place =
                    factor_place(shape, shape.m, shape.a_by_rows, lane, element);
                return (quad_pair_of(lane) % shape.products() * shape.m + place.line) * shape.k +
                       place.k;
            }};
}

void multiply(const Instruction& instruction, const OperandList& operands,
              const Registers& registers) {
    const MatrixShape& shape = instruction.matrix;
    const unsigned n = shape.n;
    const unsigned k = shape.k;
    const auto product_of = [&](unsigned lane) { return quad_pair_of(lane) % shape.products(); };
    std::span<const Operand> sources = operands.sources;
    Matrix<4096> a;
    Matrix<2048> b;
    Matrix<256> sums;
    left_factor(sources, shape).read(registers, a.data());
    Fragment(sources, shape.products() * n * k, shape.b, [&](unsigned lane, unsigned element) {
        const FactorPlace place = factor_place(shape, n, !shape.b_by_rows, lane, element);
        return (product_of(lane) * k + place.k) * n + place.line;
    }).read(registers, b.data());
    accumulator(sources, shape, instruction.source_type).read(registers, sums.data());

    // Only f64 has its order and rounding laid down. The others are rounded once, at the end.
    const auto sum_by = [&](auto add_term) {
        accumulate(shape, a.data(), b.data(), sums.data(), add_term);
    };
    if (instruction.type == Type::F64) {
        sum_by([round = compute::round_of(instruction)](double x, double y, double sum) {
            return fp::fma(x, y, sum, round);
        });
    } else if (instruction.mode == Mode::Xor) {
        sum_by([](double x, double y, double sum) { return sum + std::fabs(x - y); });
    } else {
        sum_by([](double x, double y, double sum) { return sum + x * y; });
    }
    write_sums(instruction, operands.destinations, registers, sums.data());
}

/// Where the chunks of a factor lie, in the order that `read_factor` takes them.
void add_chunks(MatrixDescriptor descriptor, bool along_k, unsigned first_line, unsigned lines,
                std::vector<std::uint32_t>& chunks) {
    for (unsigned chunk = 2 * first_line; chunk < 2 * (first_line + lines); ++chunk) {
        chunks.push_back(along_k ? descriptor.along_k(chunk / 2, chunk % 2 * kChunkBytes)
                                 : descriptor.across_k(chunk % 16, chunk / 16 * kChunkBytes));
    }
}

void decode_chunk(const std::byte* chunk, Type type, double* to, std::size_t step) {
    if (bits_in(type) == 16) {
        std::array<std::uint16_t, kChunkBytes / 2> halves;
        std::memcpy(halves.data(), chunk, kChunkBytes);
        for (std::size_t i = 0; i < halves.size(); ++i) {
            to[i * step] = type == Type::F16 ? fp::from_half(halves[i]) : fp::from_brain(halves[i]);
        }
        return;
    }
    std::array<std::uint32_t, kChunkBytes / 4> words;
    std::memcpy(words.data(), chunk, kChunkBytes);
    for (unsigned at = 0; at < 8 * kChunkBytes; at += bits_in(type), to += step) {
        *to = element_value(words[at / 32] >> at % 32, type);
    }
}

/// An element goes to its line times `line_step`, plus its k times `k_step`.
void read_factor(const std::byte* shared, std::span<const std::uint32_t> chunks, Type type,
                 bool along_k, double* matrix, std::size_t line_step, std::size_t k_step) {
    const std::size_t each = 8 * kChunkBytes / bits_in(type);
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
        const std::size_t line = along_k ? chunk / 2 : chunk / 16 * each;
        const std::size_t k = along_k ? chunk % 2 * each : chunk % 16;
        decode_chunk(shared + chunks[chunk], type, matrix + line * line_step + k * k_step,
                     along_k ? k_step : line_step);
    }
}

void multiply_quarters(const Instruction& instruction, const OperandList& operands,
                       std::span<const Registers> warps, const std::byte* shared,
                       std::span<const std::uint32_t> chunks) {
    const MatrixShape& shape = instruction.matrix;
    const std::size_t n = shape.n;
    std::vector<double> a(std::size_t{shape.m} * shape.k);
    std::vector<double> b(n * shape.k);
    std::vector<double> sums(shape.m * n);
    read_factor(shared, chunks.last(2 * n), shape.b, !shape.b_by_rows, b.data(), 1, n);
    for (const Registers& registers : warps) {
        std::span<const Operand> sources = operands.sources;
        if (instruction.sources[0].present()) {
            read_factor(shared, chunks.first(kWarpSize), shape.a, shape.a_by_rows, a.data(),
                        shape.k, 1);
            chunks = chunks.subspan(kWarpSize);
        } else {
            left_factor(sources, shape).read(registers, a.data());
        }
        if (instruction.mode == Mode::AddendLessProduct) {
            std::ranges::transform(a, a.begin(), std::negate());
        }
        if (registers.predicate(instruction.sources[2]) != 0) {
            accumulator(sources, shape, instruction.type).read(registers, sums.data());
        } else {
            std::ranges::fill(sums, 0);
        }
        const auto add_term = [](double x, double y, double sum) { return sum + x * y; };
        n % 32 == 0 ? accumulate<32>(shape, a.data(), b.data(), sums.data(), add_term)
                    : accumulate(shape, a.data(), b.data(), sums.data(), add_term);
        write_sums(instruction, operands.destinations, registers, sums.data());
    }
}

}  // namespace

void multiply_matrices(const Instruction& instruction, const OperandList& operands,
                       const Registers& registers) {
    on_best_instructions([&] { multiply(instruction, operands, registers); });
}

std::vector<std::uint32_t> factor_chunks(const Instruction& instruction,
                                         std::span<const Registers> warps) {
    const MatrixShape& shape = instruction.matrix;
    std::vector<std::uint32_t> chunks;
    for (unsigned warp = 0; warp < warps.size() && instruction.sources[0].present(); ++warp) {
        add_chunks(MatrixDescriptor(warps[warp].read_lane(instruction.sources[0], 0)),
                   shape.a_by_rows, warp * shape.m, shape.m, chunks);
    }
    add_chunks(MatrixDescriptor(warps[0].read_lane(instruction.sources[1], 0)), !shape.b_by_rows, 0,
               shape.n, chunks);
    return chunks;
}

void multiply_in_warpgroup(const Instruction& instruction, const OperandList& operands,
                           std::span<const Registers> warps, const std::byte* shared,
                           std::span<const std::uint32_t> chunks) {
    on_best_instructions([&] { multiply_quarters(instruction, operands, warps, shared, chunks); });
}

}  // namespace warpscope
