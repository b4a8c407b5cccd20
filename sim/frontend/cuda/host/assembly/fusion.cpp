#include "cuda/host/assembly/fusion.h"

namespace warpscope::cuda {
namespace {

using ir::Kind;
using ir::kNone;
using ir::Op;

/// Within each basic block, folds steps into the later ones that read their results.
class StepFolder {
public:
    explicit StepFolder(const Routine& routine)
        : steps_(routine.steps),
          is_dropped_(steps_.size()),
          is_target_(steps_.size()),
          reads_(routine.registers),
          writers_(routine.registers, kNone) {
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            count_reads(steps_[i], 1);
            if (steps_[i].form().jumps()) {
                is_target_[static_cast<std::size_t>(static_cast<std::int64_t>(i) +
                                                    steps_[i].number)] = true;
            }
        }
        for (const std::uint32_t place : routine.arguments) {
            ++reads_[place];
        }
        for (const Strip& strip : routine.strips) {
            for (const Strip::Input& input : strip.inputs) {
                if (input.place != kNone) {
                    ++reads_[input.place];
                }
            }
        }
        for (std::uint32_t i = 0; i < steps_.size(); ++i) {
            block_start_ = is_target_[i] ? i : block_start_;
            fold_into(i);
        }
    }

    /// Null if it has been folded into others.
    const Step* step(std::size_t index) const {
        return is_dropped_[index] ? nullptr : &steps_[index];
    }

private:
    void count_reads(Step step, int change) {
        const Form form = step.form();
        for (unsigned i = 0; i < form.operands(); ++i) {
            reads_[step.operand(i)] += change;
        }
        if (form.shape == Shape::Store) {
            reads_[step.result] += change;
        }
    }

    /// The step of this block that computed the register, if it would still compute the same.
    Step* maker_of(std::uint32_t place) {
        const std::uint32_t at = writers_[place];
        if (at == kNone || at < block_start_ || steps_[at].form().shape != Shape::Compute) {
            return nullptr;
        }
        for (unsigned i = 0; i < steps_[at].form().operands(); ++i) {
            if (const std::uint32_t other = writers_[steps_[at].operand(i)];
                other != kNone && other >= at) {
                return nullptr;
            }
        }
        return &steps_[at];
    }

    /// Notes that a step now reads the maker's operands, and not its result.
    void take_over(const Step& maker) {
        if (--reads_[maker.result] == 0) {
            is_dropped_[writers_[maker.result]] = true;
        } else {
            count_reads(maker, 1);
        }
    }

    void forward_copy(std::uint32_t& place) {
        if (const Step* maker = maker_of(place); maker != nullptr && maker->form().is(Op::Copy)) {
            place = maker->a;
            take_over(*maker);
        }
    }

    void fold_address(Step& access) {
        const Step* offset = maker_of(access.a);
        if (offset == nullptr) {
            return;
        }
        const bool is_sum = offset->form() == Form{.op = Op::Add, .kind = Kind::I64};
        if (!is_sum && !(offset->form().is(Op::Offset) && offset->number >> 32 == 0)) {
            return;
        }
        Form form = access.form();
        form.kind = offset->form().kind;
        access.a = offset->a;
        access.b = offset->b;
        access.scale = is_sum ? 1 : static_cast<std::uint32_t>(offset->number);
        take_over(*offset);
        if (const Step* index = maker_of(access.b);
            index != nullptr && form.kind == Kind::I32 && reads_[access.b] == 1 &&
            index->form() == Form{.op = Op::Add, .kind = Kind::I32}) {
            form.op = Op::Add;
            access.b = index->a;
            access.c = index->b;
            take_over(*index);
        }
        access.set_form(form);
    }

    bool fold_chain(Step& step, unsigned side) {
        const Step* first = maker_of(step.operand(side));
        const Form second = step.form();
        if (first == nullptr || reads_[first->result] != 1 || first->form().kind != second.kind) {
            return false;
        }
        Form chain = first->form();
        chain.shape = Shape::Chain;
        chain.then = second.op;
        chain.is_reversed = side == 1 && (ir::is_real(chain.kind) ||
                                          !ir::kOpTraits[second.op].has(ir::OpTraits::kCommutes));
        if (!find_code(chain)) {
            return false;
        }
        step = {code_of(chain), step.result, first->a, first->b, step.operand(1 - side)};
        take_over(*first);
        return true;
    }

    void fold_into(std::uint32_t index) {
        Step& step = steps_[index];
        const Form form = step.form();
        for (unsigned i = 0; i < form.operands(); ++i) {
            forward_copy(step.operand(i));
        }
        if (form.shape == Shape::Store) {
            forward_copy(step.result);
        }
        if (form.shape == Shape::Load || form.shape == Shape::Store) {
            fold_address(step);
        } else if (form.shape == Shape::Compute && form.operands() == 2 && !fold_chain(step, 1)) {
            fold_chain(step, 0);
        }
        if (form.jumps() || form.shape == Shape::Return) {
            block_start_ = index + 1;
        } else if (form.shape != Shape::Store) {
            writers_[step.result] = index;
        }
    }

    std::vector<Step> steps_;
    std::vector<bool> is_dropped_;
    std::vector<bool> is_target_;
    std::vector<int> reads_;              ///< By register.
    std::vector<std::uint32_t> writers_;  ///< By register, the latest so far.
    std::uint32_t block_start_ = 0;
};

/// The second step of each stays as it is, for the jumps that go there.
void join_neighbours(std::vector<Step>& steps) {
    for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
        Form skip = steps[i].form();
        if (std::exchange(skip.shape, Shape::Skip) == Shape::Branch && steps[i].number == 2 &&
            steps[i + 1].form().is(Op::Copy)) {
            steps[i].code = find_code(skip).value_or(steps[i].code);
        }
    }
    const auto pairs = std::span(kStepPairs.items).first(kStepPairs.size);
    for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
        if (const auto pair = std::ranges::find(pairs, StepPair{steps[i].code, steps[i + 1].code});
            pair != pairs.end()) {
            steps[i].code = static_cast<StepCode>(kForms.size + (pair - pairs.begin()));
        }
    }
}

}  // namespace

void fuse_steps(const Routine& routine, LoadedRoutine& loaded) {
    const StepFolder folder(routine);
    // For each plain step: where a jump to it goes, and where it is itself.
    std::vector<std::size_t> entries;
    std::vector<std::size_t> positions;
    std::size_t start = 0;
    const auto add = [&](const Step& step, std::size_t plain) {
        loaded.steps.push_back(step);
        loaded.places.push_back(routine.places[plain]);
        loaded.starts.push_back(routine.places[start]);
    };
    auto strip = routine.strips.begin();
    for (std::size_t i = 0; i < routine.steps.size(); ++i) {
        entries.push_back(loaded.steps.size());
        if (strip != routine.strips.end() && strip->header == i) {
            add({.code = code_of({Shape::Strip}),
                 .scale = 1,
                 .number = strip++ - routine.strips.begin()},
                i);
        }
        positions.push_back(loaded.steps.size());
        if (const Step* step = folder.step(i)) {
            add(*step, i);
            start = i + 1;
        }
    }
    for (std::size_t i = 0; i < routine.steps.size(); ++i) {
        if (const Step& plain = routine.steps[i]; plain.form().jumps()) {
            const auto target =
                static_cast<std::size_t>(static_cast<std::int64_t>(i) + plain.number);
            loaded.steps[positions[i]].number = static_cast<std::int64_t>(entries[target]) -
                                                static_cast<std::int64_t>(positions[i]);
        }
    }
    for (const Strip& plan : routine.strips) {
        loaded.loops.push_back(
            {&plan, &loaded.steps[entries[plan.header]], &loaded.steps[positions[plan.latch]]});
    }
    join_neighbours(loaded.steps);
}

}  // namespace warpscope::cuda
