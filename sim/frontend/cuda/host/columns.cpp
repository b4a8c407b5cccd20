#include "cuda/host/columns.h"

#include <functional>
#include <numeric>
#include <utility>

#include "cuda/host/evaluate.h"
#include "support/host_vectors.h"

namespace warpscope::cuda {
namespace {

using ir::Kind;
using ir::Op;

void compute_column_slowly(const Step& step, Word* words, std::uint32_t turns) {
    const Form form = step.form();
    for (Word* r = words; r != words + turns; ++r) {
        r[step.result] = evaluate_slowly(form, r[step.a], r[step.b], r[step.c]);
    }
}

/// Fails if it meets a NaN.
template <StepCode kCode>
[[gnu::always_inline]] inline bool compute_words(Word* __restrict out, const Word* a, const Word* b,
                                                 const Word* c, std::int64_t number,
                                                 std::size_t turns) {
    constexpr Form kForm = kForms[kCode];
    unsigned nans = 0;
    for (std::size_t t = 0; t < turns; ++t) {
        if constexpr (is_raw(kForm)) {
            const auto value = raw_value<kCode>(a + t, b + t, c + t);
            nans |= std::isnan(value) ? 1 : 0;
            out[t] = fp::bits_of(value);
        } else if (kForm.can_divide_by_zero() && (b[t] & ir::mask_of(kForm.kind)) == 0) {
            out[t] = 0;
        } else {
            out[t] = evaluate_form<kCode>(a[t], b[t], c[t], number);
        }
    }
    return nans == 0;
}

template <StepCode kCode>
bool compute_form(const Step& step, Word* words, std::uint32_t turns) {
    return on_best_instructions([&step, words, turns] {
        return compute_words<kCode>(words + step.result, words + step.a, words + step.b,
                                    words + step.c, step.number, turns);
    });
}

using ColumnLoop = bool (*)(const Step&, Word*, std::uint32_t);

template <StepCode kCode>
constexpr ColumnLoop column_loop() {
    if constexpr (kForms[kCode].shape == Shape::Compute) {
        return compute_form<kCode>;
    } else {
        return nullptr;
    }
}

constexpr auto kColumnLoops = []<StepCode... kCodes>(std::integer_sequence<StepCode, kCodes...>) {
    return std::array{column_loop<kCodes>()...};
}
(std::make_integer_sequence<StepCode, kForms.size>());

/// As a multiplication (Granlund and Montgomery, 1994), for a divisor from 2 to 2^31 - 1.
void divide_ints(Word* __restrict out, const Word* a, std::uint32_t divisor, bool gives_remainder,
                 std::size_t turns) {
    const auto shift = static_cast<unsigned>(31 + std::bit_width(divisor - 1));
    const auto factor = static_cast<std::uint32_t>((Word{1} << shift) / divisor + 1);
    on_best_instructions([=] {
        for (std::size_t t = 0; t < turns; ++t) {
            const auto sign = static_cast<std::uint32_t>(static_cast<std::int32_t>(a[t]) >> 31);
            const std::uint32_t size = (static_cast<std::uint32_t>(a[t]) ^ sign) - sign;
            const auto quotient = static_cast<std::uint32_t>(Word{size} * factor >> shift);
            out[t] = ((gives_remainder ? size - quotient * divisor : quotient) ^ sign) - sign;
        }
    });
}

template <class T>
bool sum_words(const Word* terms, Word* before, Word* after, std::size_t turns) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, Word>;
    auto sum = std::bit_cast<T>(static_cast<Bits>(before[0]));
    for (std::size_t t = 0; t < turns; ++t) {
        sum += std::bit_cast<T>(static_cast<Bits>(terms[t]));
        before[t + 1] = after[t] = std::bit_cast<Bits>(sum);
    }
    return !std::isnan(sum);
}

}  // namespace

void compute_column(const Step& step, Word* words, std::uint32_t turns) {
    if (const ColumnLoop loop = kColumnLoops[step.code];
        loop == nullptr || !loop(step, words, turns)) {
        compute_column_slowly(step, words, turns);
    }
}

void compute_column_by_one_value(const Step& step, Word* words, std::uint32_t turns) {
    const Form form = step.form();
    const Word divisor = words[step.b];
    const auto are_small = [a = words + step.a, turns] {
        return on_best_instructions(
                   [=] { return std::accumulate(a, a + turns, Word{0}, std::bit_or()); }) >>
                   31 ==
               0;
    };
    if (form.can_divide_by_zero() && divisor > 1 && divisor >> 31 == 0 &&
        ((form.kind == Kind::I32 && form.is_signed) || are_small())) {
        divide_ints(words + step.result, words + step.a, static_cast<std::uint32_t>(divisor),
                    form.op == Op::Rem, turns);
    } else {
        compute_column(step, words, turns);
    }
}

void spread_column(Word* column, Word mask, std::uint32_t turns) {
    on_best_instructions([=] {
        const Word stride = column[1] - column[0];
        Word value = column[0];
        for (std::size_t t = 0; t < turns; ++t, value += stride) {
            column[t] = value & mask;
        }
    });
}

std::uint32_t first_unlike(const Word* column, Word value, std::uint32_t turns) {
    const auto differences = [=] {
        Word all = 0;
        for (std::size_t t = 0; t < turns; ++t) {
            all |= column[t] ^ value;
        }
        return all;
    };
    std::uint32_t first = column[0] == value && on_best_instructions(differences) == 0 ? turns : 0;
    while (first < turns && column[first] == value) {
        ++first;
    }
    return first;
}

bool sum_column(Kind kind, const Word* terms, Word* before, Word* after, std::uint32_t turns) {
    switch (kind) {
        case Kind::F32: return sum_words<float>(terms, before, after, turns);
        case Kind::F64: return sum_words<double>(terms, before, after, turns);
        case Kind::I32: return sum_words<std::uint32_t>(terms, before, after, turns);
        default: return sum_words<Word>(terms, before, after, turns);
    }
}

}  // namespace warpscope::cuda
