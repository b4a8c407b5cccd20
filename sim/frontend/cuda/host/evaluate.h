// The value that a form computes, for steps and for strips alike.
#pragma once

#include <cstring>

#include "cuda/host/step.h"
#include "cuda/ir/compute.h"

namespace warpscope::cuda {

template <ir::Kind kKind>
using RealOf = std::conditional_t<kKind == ir::Kind::F32, float, double>;

template <ir::Op kOp, class T>
[[gnu::always_inline]] inline T raw_real(T a, T b) {
    if constexpr (kOp == ir::Op::Add) {
        return a + b;
    } else if constexpr (kOp == ir::Op::Sub) {
        return a - b;
    } else if constexpr (kOp == ir::Op::Mul) {
        return a * b;
    } else if constexpr (kOp == ir::Op::Div) {
        return a / b;
    } else if constexpr (kOp == ir::Op::Sqrt) {
        return std::sqrt(a);
    } else {
        return a;
    }
}

/// Whether `raw_value` gives it.
constexpr bool is_raw(Form form) {
    using enum ir::Op;
    return ir::is_real(form.kind) &&
           (form.op == Add || form.op == Sub || form.op == Mul || form.op == Div ||
            form.op == Sqrt || (form.op == Convert && ir::is_real(form.to)));
}

/// The processor's own result of a Compute or a Chain, which is right unless it is a NaN.
template <StepCode kCode>
[[gnu::always_inline]] inline auto raw_value(const Word* a, const Word* b, const Word* c) {
    constexpr Form kForm = kForms[kCode];
    using T = RealOf<kForm.kind>;
    const T first = raw_real<kForm.op>(ir::real_from<T>(*a), ir::real_from<T>(*b));
    if constexpr (kForm.shape == Shape::Chain) {
        const T other = ir::real_from<T>(*c);
        return kForm.is_reversed ? raw_real<kForm.then>(other, first)
                                 : raw_real<kForm.then>(first, other);
    } else {
        return static_cast<RealOf<kForm.op == ir::Op::Convert ? kForm.to : kForm.kind>>(first);
    }
}

template <ir::Op kOp, ir::Kind kKind, bool kSigned = false>
[[gnu::always_inline]] inline Word apply_op(Word a, Word b) {
    if constexpr (ir::is_real(kKind)) {
        return ir::compute_real<RealOf<kKind>>(kOp, a, b, ir::Side::Host);
    } else {
        using T = std::conditional_t<kKind == ir::Kind::I32, std::int32_t, std::int64_t>;
        return ir::compute_integer<std::conditional_t<kSigned, T, std::make_unsigned_t<T>>>(
            kOp, a, b, ir::Side::Host);
    }
}

template <ir::Kind kKind>
[[gnu::always_inline]] inline Word as_index(Word bits) {
    return kKind == ir::Kind::I32 ? static_cast<Word>(static_cast<std::int32_t>(bits)) : bits;
}

/// Of a Compute, or a Branch's test. A divisor must not be zero.
template <StepCode kCode>
[[gnu::always_inline]] inline Word evaluate_form(Word a, Word b, Word c, std::int64_t number) {
    using ir::Op;
    constexpr Form kForm = kForms[kCode];
    if constexpr (kForm.op == Op::Copy) {
        return a;
    } else if constexpr (kForm.op == Op::Select) {
        const Word chosen = Word{0} - (a != 0 ? 1 : 0);
        return (b & chosen) | (c & ~chosen);
    } else if constexpr (kForm.op == Op::Offset) {
        return a + as_index<kForm.kind>(b) * static_cast<Word>(number);
    } else if constexpr (kForm.op == Op::Narrow) {
        return ir::narrow(a, kForm.bytes, kForm.is_signed);
    } else if constexpr (kForm.op == Op::Convert && kForm.kind == ir::Kind::I32) {
        return ir::convert_from(static_cast<std::int32_t>(a), kForm.to);
    } else if constexpr (kForm.op == Op::Convert) {
        return ir::convert(a, kForm.kind, kForm.to, kForm.is_signed, ir::Side::Host);
    } else {
        return apply_op<kForm.op, kForm.kind, kForm.is_signed>(a, b);
    }
}

/// Of any Compute or Chain, slowly.
Word evaluate_slowly(Form form, Word a, Word b, Word c);

/// What is in memory for an access of so many bytes.
template <unsigned kBytes, bool kSigned = false>
struct Stored {
    using Unsigned = std::conditional_t<
        kBytes == 1, std::uint8_t,
        std::conditional_t<kBytes == 2, std::uint16_t,
                           std::conditional_t<kBytes == 4, std::uint32_t, Word>>>;

    [[gnu::always_inline]] static Word read(const std::byte* place) {
        std::conditional_t<kSigned, std::make_signed_t<Unsigned>, Unsigned> value = 0;
        std::memcpy(&value, place, kBytes);
        return kBytes == 8 ? static_cast<Word>(value) : static_cast<std::uint32_t>(value);
    }
    [[gnu::always_inline]] static void write(std::byte* place, Word bits) {
        const auto value = static_cast<Unsigned>(bits);
        std::memcpy(place, &value, kBytes);
    }

    static constexpr std::ptrdiff_t kSize = kBytes;
};

}  // namespace warpscope::cuda
