#include "cuda/host/strip_runner.h"

#include "cuda/host/columns.h"
#include "cuda/maths/host_maths.h"

namespace warpscope::cuda {

std::uint64_t StripRunner::run(const Strip& strip, Word* registers, std::uint32_t width,
                               std::int64_t& fuel) {
    words_.resize(std::max<std::size_t>(words_.size(), strip.words));
    fixed_words_ = 0;
    const std::int64_t most_steps = std::int64_t{strip.turn_steps} +
                                    std::int64_t{kServiceSteps} * strip.draws +
                                    std::int64_t{kServiceSteps + kMathsSteps} * strip.maths_calls;
    for (std::uint64_t done = 0;; width = std::min(2 * width, kStripTurns)) {
        turns_ = fuel >= most_steps * width
                     ? width
                     : static_cast<std::uint32_t>(std::max<std::int64_t>(fuel, 0) / most_steps);
        try_strip(strip, registers);
        if (turns_ < kFewestStripTurns) {
            return done;
        }
        fuel -= std::int64_t{strip.turn_steps} * turns_ + commit(strip, registers);
        done += turns_;
        if (turns_ < width) {
            return done;
        }
    }
}

void StripRunner::try_strip(const Strip& strip, const Word* registers) {
    for (const Strip::Input& input : strip.inputs) {
        words_[input.column] = words_[input.column + 1] =
            input.place == ir::kNone ? 0 : registers[input.place];
    }
    last_mask_ = ir::kNone;
    accesses_.begin(strip.accesses, words_.data());
    for (const Pass& pass : strip.passes) {
        if (turns_ < kFewestStripTurns) {
            return;
        }
        if (pass.mask == ir::kNone || is_reached(pass.mask)) {
            run_pass(strip, pass);
        }
    }
    fixed_words_ = std::max(fixed_words_, turns_);
    turns_ = turns_ < kFewestStripTurns ? 0 : accesses_.independent_turns(turns_);
}

bool StripRunner::is_reached(std::uint32_t mask) {
    if (std::exchange(last_mask_, mask) != mask) {
        is_last_mask_reached_ = first_unlike(&words_[mask], 0, turns_) != turns_;
    }
    return is_last_mask_reached_;
}

void StripRunner::run_pass(const Strip& strip, const Pass& pass) {
    const Step& step = pass.step;
    Word* const words = words_.data();
    switch (pass.role) {
        case Pass::Role::Compute:
            return (pass.is_even ? compute_column_by_one_value : compute_column)(
                step, words, pass.words != 0 ? pass.words : turns_);
        case Pass::Role::Spread:
            if (!pass.is_even || turns_ > fixed_words_) {
                spread_column(words + step.a, static_cast<Word>(step.number), turns_);
            }
            break;
        case Pass::Role::Limit: return limit(pass);
        case Pass::Role::Guard: turns_ = first_unlike(words + step.a, 0, turns_); break;
        case Pass::Role::Recur:
            return recur(strip.recurrences[static_cast<std::size_t>(step.number)]);
        case Pass::Role::Load:
        case Pass::Role::Store:
        case Pass::Role::Cell:
        case Pass::Role::Update: turns_ = accesses_.prepare(pass, turns_); break;
        case Pass::Role::Maths: return call_maths(pass);
        case Pass::Role::Draw: {
            const std::uint32_t* sum =
                random_.ahead(std::size_t{turns_} * strip.draws).data() + step.number;
            for (std::size_t t = 0, draws = strip.draws, turns = turns_; t < turns; ++t) {
                words[step.result + t] = sum[t * draws] >> 1;
            }
        }
    }
}

void StripRunner::limit(const Pass& pass) {
    const Form form = pass.form;
    const Word most = ir::mask_of(form.kind);
    // With the sign bit turned over, signed numbers are in the order of unsigned ones.
    const Word sign = form.is_signed ? most ^ most >> 1 : 0;
    const Word* const counter = &words_[pass.step.a];
    const Word first = (counter[0] ^ sign) & most;
    const Word bound = (words_[pass.step.b] ^ sign) & most;
    Word low = 0;
    Word high = most;
    if (form.op != ir::Op::Copy) {
        const Word gap = form.op == ir::Op::LessEqual ? 0 : 1;
        const bool stays_above = form.op == ir::Op::NotEqual ? first > bound : form.is_reversed;
        if (first == bound ? gap != 0 : (first > bound) != stays_above) {
            turns_ = 0;
            return;
        }
        (stays_above ? low : high) = stays_above ? bound + gap : bound - gap;
    }
    turns_ = turns_within(first - low, high - first,
                          ir::sign_extend(counter[1] - counter[0], ir::bits_in(form.kind)), turns_);
}

void StripRunner::recur(const Recurrence& recurrence) {
    Word* const words = words_.data();
    if (recurrence.operations.size() == 1 && recurrence.carries.size() == 1) {
        const Step& step = recurrence.operations[0];
        const std::uint32_t before = recurrence.carries[0].result - 1;
        if (step.form().is(ir::Op::Add) && step.a != step.b &&
            sum_column(step.form().kind, words + (step.a == before ? step.b : step.a),
                       words + before, words + step.result, turns_)) {
            return;
        }
    }
    // A greatest value or a count of errors seldom changes, and then its turns are independent.
    const Step& last =
        recurrence.operations.empty() ? recurrence.carries[0] : recurrence.operations.back();
    const Form form = last.form();
    bool is_steady = form.is(ir::Op::Select) || form.is(ir::Op::Min) || form.is(ir::Op::Max);
    if (is_steady) {
        for (const Step& carry : recurrence.carries) {
            words[carry.result] = words[carry.result - 1];
            spread_column(words + carry.result - 1, ~Word{0}, turns_ + 1);
        }
        for (const Step& step : recurrence.operations) {
            compute_column(step, words, turns_);
        }
        is_steady = std::ranges::all_of(recurrence.carries, [&](const Step& carry) {
            return first_unlike(words + carry.a, words[carry.result], turns_) == turns_;
        });
    }
    if (!is_steady) {
        interpreter_(recurrence.steps.data(), words, turns_);
    }
}

void StripRunner::call_maths(const Pass& pass) {
    const Step& step = pass.step;
    for (std::uint32_t t = 0; t < turns_; ++t) {
        Word* const r = &words_[t];
        if (pass.mask != ir::kNone && r[pass.mask] == 0) {
            continue;
        }
        const maths::Outcome outcome = maths::host_maths(
            std::array{static_cast<Word>(step.number), Word{step.scale}, r[step.a], r[step.b]});
        r[step.result] = outcome.bits;
        if (outcome.outside_domain || outcome.outside_range) {
            turns_ = t;  // It sets errno.
        }
    }
}

std::uint32_t StripRunner::commit(const Strip& strip, Word* registers) {
    accesses_.commit(turns_);
    for (const Strip::Input& input : strip.inputs) {
        const Word* const column = &words_[input.column];
        if (input.pace == Strip::Input::Pace::Even) {
            registers[input.place] = (column[0] + (column[1] - column[0]) * turns_) & input.mask;
        } else if (input.pace == Strip::Input::Pace::Uneven) {
            registers[input.place] = column[turns_];
        }
    }
    random_.pass(std::size_t{turns_} * strip.draws);
    std::uint32_t steps = kServiceSteps * strip.draws * turns_;
    for (const Pass& pass :
         std::span(strip.passes).first(strip.maths_calls == 0 ? 0 : strip.passes.size())) {
        if (pass.role == Pass::Role::Maths) {
            const auto skipped =
                pass.mask == ir::kNone
                    ? 0
                    : std::count(&words_[pass.mask], &words_[pass.mask] + turns_, 0);
            steps += (kServiceSteps + kMathsSteps) * (turns_ - static_cast<std::uint32_t>(skipped));
        }
    }
    return steps;
}

}  // namespace warpscope::cuda
