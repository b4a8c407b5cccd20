// The machine's inner loop: each form's step, calls and returns, and the dispatch between them.
#include "cuda/host/evaluate.h"
#include "cuda/host/machine.h"

namespace warpscope::cuda {
namespace {

template <StepCode kCode>
[[gnu::always_inline]] inline Word evaluate_step(const Step* step, const Word* r) {
    constexpr unsigned kOperands = kForms[kCode].operands();
    return evaluate_form<kCode>(r[step->a], kOperands > 1 ? r[step->b] : 0,
                                kOperands > 2 ? r[step->c] : 0, step->number);
}

[[gnu::noinline]] void run_slowly(const Step* step, Word* r, Form form) {
    r[step->result] = evaluate_slowly(form, r[step->a], r[step->b], r[step->c]);
}

template <StepCode kCode>
[[gnu::always_inline]] inline void run_arithmetic(const Step* step, Word* r) {
    constexpr Form kForm = kForms[kCode];
    if constexpr (is_raw(kForm)) {
        const auto value = raw_value<kCode>(r + step->a, r + step->b, r + step->c);
        if (std::isnan(value)) [[unlikely]] {
            run_slowly(step, r, kForm);
        } else {
            r[step->result] = fp::bits_of(value);
        }
    } else if constexpr (kForm.shape == Shape::Chain) {
        r[step->result] = apply_op<kForm.then, kForm.kind>(
            apply_op<kForm.op, kForm.kind>(r[step->a], r[step->b]), r[step->c]);
    } else {
        r[step->result] = evaluate_step<kCode>(step, r);
    }
}

template <StepCode kCode>
[[gnu::always_inline]] inline void run_access(const Step* step, Word* r, Machine& machine) {
    constexpr Form kForm = kForms[kCode];
    using Item = Stored<kForm.bytes, kForm.is_signed>;
    Word address = r[step->a] + static_cast<Word>(step->number);
    if constexpr (kForm.operands() > 1) {
        address += as_index<kForm.kind>(r[step->b] + (kForm.operands() > 2 ? r[step->c] : 0)) *
                   step->scale;
    }
    std::byte* const place = machine.reach<kForm.shape == Shape::Store>(step, address, kForm.bytes);
    if constexpr (kForm.shape == Shape::Store) {
        Item::write(place, r[step->result]);
    } else {
        r[step->result] = Item::read(place);
    }
}

}  // namespace

Word evaluate_slowly(Form form, Word a, Word b, Word c) {
    const ir::Instruction operation = {
        .op = form.op, .kind = form.to, .is_signed = form.is_signed, .bytes = form.bytes};
    const Word value =
        ir::compute(operation, form.kind, std::array{a, b, c}, ir::Side::Host).value_or(0);
    return form.shape == Shape::Chain
               ? evaluate_slowly({.op = form.then, .kind = form.kind}, form.is_reversed ? c : value,
                                 form.is_reversed ? value : c, 0)
               : value;
}

const Step* Machine::stop_at(const Step* next) {
    top_->next = next;
    top_->is_stopped = true;
    return &kStopStep;
}

[[gnu::always_inline]] inline const Step* Machine::jump(const Step* step) {
    if (step->scale != 0) {
        fuel_ -= step->scale;
        if (fuel_ < 0) [[unlikely]] {
            return stop_at(step->target);
        }
    }
    return step->target;
}

[[gnu::always_inline]] inline const Step* Machine::call(const Step* step, Word*& r) {
    top_->next = step;
    LoadedRoutine* const found = step->callee != nullptr ? step->callee : callee_at(r[step->a]);
    if (found == nullptr) {
        return call_outside(step);
    }
    LoadedRoutine& callee = *found;
    if (top_[1].routine != &callee) [[unlikely]] {
        prepare_frame(callee);
        r = top_->registers;
    }
    const std::uint32_t* const passed = top_->routine->arguments.data() + step->b;
    Word* const registers = enter(callee);
    for (std::uint32_t i = 0, count = std::min(step->c, callee.parameters); i < count; ++i) {
        registers[i] = r[passed[i]];
    }
    r = registers;
    return fuel_ >= 0 ? callee.steps.data() : stop_at(callee.steps.data());
}

[[gnu::always_inline]] inline const Step* Machine::leave(Word result, Word*& r) {
    if (top_->routine->has_locals) [[unlikely]] {
        release_locals();
    }
    if (--top_ == base_) [[unlikely]] {
        return leave_last(result);
    }
    const Step* const call = top_->next;
    r = top_->registers;
    r[call->result] = result;
    return fuel_ >= 0 ? call + 1 : stop_at(call + 1);
}

/// Returns the next step.
template <StepCode kCode>
[[gnu::always_inline]] inline const Step* Machine::perform(const Step* step, Word*& r) {
    constexpr Form kForm = kForms[kCode];
    if constexpr (kForm.shape == Shape::Compute || kForm.shape == Shape::Chain) {
        if (kForm.can_divide_by_zero() && (r[step->b] & ir::mask_of(kForm.kind)) == 0) {
            fail_at(step, "division by zero");
        }
        run_arithmetic<kCode>(step, r);
    } else if constexpr (kForm.shape == Shape::Rare) {
        run_slowly(step, r, std::bit_cast<Form>(step->number));
    } else if constexpr (kForm.shape == Shape::Load || kForm.shape == Shape::Store) {
        run_access<kCode>(step, r, *this);
    } else if constexpr (kForm.shape == Shape::Branch) {
        return (evaluate_step<kCode>(step, r) != 0) != kForm.is_reversed ? jump(step) : step + 1;
    } else if constexpr (kForm.shape == Shape::Skip) {
        constexpr StepCode kSelect = code_of({.op = ir::Op::Select});
        const bool skips = (evaluate_step<kCode>(step, r) != 0) != kForm.is_reversed;
        Word& target = r[step[1].result];
        target = evaluate_form<kSelect>(skips, target, r[step[1].a], 0);
        return step + 2;
    } else if constexpr (kForm.shape == Shape::Jump) {
        return jump(step);
    } else if constexpr (kForm.shape == Shape::Call) {
        return call(step, r);
    } else if constexpr (kForm.shape == Shape::Return) {
        return leave(kForm.operands() > 0 ? r[step->a] : 0, r);
    } else if constexpr (kForm.shape == Shape::Strip) {
        if (step->scale != 0) {
            run_strips(step);
        }
    } else if constexpr (kForm.shape == Shape::NextTurn) {
        return ++r != last_turn_ ? step + step->number : &kStopStep;
    }
    return step + 1;
}

template <StepCode kCode>
[[gnu::always_inline]] inline const Step* Machine::perform_one_or_two(const Step* step, Word*& r) {
    if constexpr (kCode < kForms.size) {
        return perform<kCode>(step, r);
    } else if constexpr (kCode - kForms.size < kStepPairs.size) {
        constexpr StepPair kPair = kStepPairs[kCode - kForms.size];
        if constexpr (kForms[kPair.first].shape != Shape::Branch) {
            perform<kPair.first>(step, r);
        } else if (evaluate_step<kPair.first>(step, r) != 0) {
            return jump(step);
        }
        return perform<kPair.second>(step + 1, r);
    } else {
        __builtin_unreachable();
    }
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPSCOPE_4(X, n, a, b, c, d) X(n##a) X(n##b) X(n##c) X(n##d)
#define WARPSCOPE_16(X, n)                                          \
    WARPSCOPE_4(X, n, 0, 1, 2, 3) WARPSCOPE_4(X, n, 4, 5, 6, 7)     \
    WARPSCOPE_4(X, n, 8, 9, a, b) WARPSCOPE_4(X, n, c, d, e, f)
#define WARPSCOPE_64(X, n, a, b, c, d)                              \
    WARPSCOPE_16(X, n##a) WARPSCOPE_16(X, n##b) WARPSCOPE_16(X, n##c) WARPSCOPE_16(X, n##d)
#define WARPSCOPE_EACH_CODE(X)                                      \
    WARPSCOPE_64(X, 0x0, 0, 1, 2, 3) WARPSCOPE_64(X, 0x0, 4, 5, 6, 7) \
    WARPSCOPE_64(X, 0x0, 8, 9, a, b) WARPSCOPE_64(X, 0x0, c, d, e, f) \
    WARPSCOPE_64(X, 0x1, 0, 1, 2, 3)
static_assert(kForms.size + kStepPairs.size <= 0x140);

#define WARPSCOPE_PERFORM(n)                                        \
    if constexpr (kStopStep.code == n) { return; }                  \
    step = perform_one_or_two<n>(step, r);

#ifdef __wasm__

// Wasm has no jump to an address, but a switch is one instruction.
#define WARPSCOPE_CASE(n) case n: WARPSCOPE_PERFORM(n) continue;

void Machine::interpret(const Step* step, Word* r) {
    for (;;) {
        switch (step->code) {
            WARPSCOPE_EACH_CODE(WARPSCOPE_CASE)
            default: __builtin_unreachable();
        }
    }
}

#else

// Each case has its own jump to the next, which the processor then predicts apart from the others.
#define WARPSCOPE_CASE(n) code_##n: WARPSCOPE_PERFORM(n) goto* kCases[step->code];
#define WARPSCOPE_LABEL(n) &&code_##n,

// NOLINTNEXTLINE(readability-function-size): a jump cannot leave its function.
void Machine::interpret(const Step* step, Word* r) {
    static const void* const kCases[] = {WARPSCOPE_EACH_CODE(WARPSCOPE_LABEL)};
    goto* kCases[step->code];
    WARPSCOPE_EACH_CODE(WARPSCOPE_CASE)
}

#endif
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

}  // namespace warpscope::cuda
