// An instruction on halves can take either half of a register, so most packing costs nothing. It
// also works on two halves at once, so ptxas pairs those that the source has one at a time.
#include <algorithm>
#include <optional>

#include "lowering/builder.h"
#include "lowering/passes.h"
#include "lowering/producers.h"

namespace warpscope::ir {
namespace {

bool has_two_halves(const Operation& operation, Opcode opcode) {
    const Instruction& form = operation.form;
    return form.opcode == opcode && form.vector == 2 && size_of(form.type) == 4;
}

/// The type of its sources, if it can choose their halves.
Type type_read(const Operation& operation) {
    const Instruction& form = operation.form;
    if (form.opcode == Opcode::Cvt) {
        return is_half(form.source_type) && is_float(form.source_type) ? form.source_type
                                                                       : Type::None;
    }
    if (has_two_halves(operation, Opcode::Pack)) {
        return Type::F16;
    }
    const bool computes = form.traits().family == OpcodeTraits::Family::Arithmetic;
    return computes && is_half(form.type) && form.source_type == Type::None ? form.type
                                                                            : Type::None;
}

struct Choice {
    Value word;
    Half half;

    bool operator==(const Choice&) const = default;
};

std::optional<Choice> find_one(const Producers& producers, Value value) {
    const Operation* unpack = producers.of(value);
    if (unpack == nullptr || !has_two_halves(*unpack, Opcode::Unpack)) {
        return std::nullopt;
    }
    return Choice{unpack->sources[0], unpack->destinations[1] == value ? Half::High : Half::Low};
}

std::optional<Choice> find_pair(const Producers& producers, Value value) {
    const Operation* pack = producers.of(value);
    if (pack == nullptr || !has_two_halves(*pack, Opcode::Pack) ||
        pack->sources[0] != pack->sources[1] || pack->form.halves[0] != pack->form.halves[1]) {
        return std::nullopt;
    }
    return Choice{pack->sources[0], pack->form.halves[0] == Half::High ? Half::High : Half::Low};
}

void choose(const Function& function, const Producers& producers, Operation& operation) {
    const Type type = type_read(operation);
    std::array<Half, 3>& halves = operation.form.halves;
    for (std::size_t i = 0; type != Type::None && i < halves.size(); ++i) {
        const Value source = operation.sources[i];
        const std::optional<Choice> found =
            is_float(type) ? find_one(producers, source) : find_pair(producers, source);
        if (found && halves[i] == Half::Both && function.rows(found->word) == 1) {
            operation.sources[i] = found->word;
            halves[i] = found->half;
        }
    }
    if (operation.form.opcode == Opcode::Pack && halves[0] == Half::Low &&
        halves[1] == Half::High && operation.sources[0] == operation.sources[1]) {
        make_move(operation, operation.sources[0], 1);
    }
}

class HalfPairer {
public:
    explicit HalfPairer(Function& function)
        : function_(function), producers_(function), read_at_(function.registers.size()) {}

    void run() {
        std::vector<bool> begins_block(function_.code.size());
        for (const BasicBlock& block : find_blocks(function_)) {
            begins_block[block.begin] = true;
        }
        function_.rewrite([&](Pc old, Operation operation) {
            const auto first = static_cast<Pc>(function_.code.size());
            if (begins_block[old]) {
                producers_.begin_block(first);
            }
            if (begins_block[old] || operation.form.reads_time() ||
                operation.form.traits().has(OpcodeTraits::kPinned)) {
                single_.clear();
            }
            choose(function_, producers_, operation);
            if (!computes_one_half(operation) || !pair_up(operation, first)) {
                function_.code.push_back(std::move(operation));
            }
            read_at_.resize(function_.registers.size());
            for (Pc pc = first; pc < function_.code.size(); ++pc) {
                for_each_use(function_.code[pc], [&](Value value) { read_at_[value.id] = pc; });
                producers_.pass(pc);
            }
        });
        function_.compact();
    }

private:
    static constexpr std::size_t kMostSingle = 64;

    static Choice source_of(const Operation& operation, std::size_t i) {
        return {operation.sources[i],
                operation.form.halves[i] == Half::High ? Half::High : Half::Low};
    }

    static bool lie_together(Choice low, Choice high) {
        return low == high || (low.word == high.word && high.half == Half::High);
    }

    static unsigned packs_for(const Operation& low, const Operation& high) {
        unsigned packs = 0;
        for (std::size_t i = 0; i < low.form.halves.size(); ++i) {
            packs += lie_together(source_of(low, i), source_of(high, i)) ? 0 : 1;
        }
        return packs;
    }

    bool can_go_down_to(Pc pc, const Operation& later) const {
        const Operation& earlier = function_.code[pc];
        const Value result = earlier.destinations[0];
        bool is_free = earlier.source.text == later.source.text &&
                       earlier.form.mode == later.form.mode && read_at_[result.id] <= pc &&
                       !producers_.is_written_since(result, pc + 1) &&
                       result != later.destinations[0];
        for_each_use(later, [&](Value value) { is_free &= value != result; });
        for_each_use(earlier,
                     [&](Value value) { is_free &= !producers_.is_written_since(value, pc + 1); });
        return is_free;
    }

    /// Takes the partner that needs least packing. A multiply-add is worth one pack, since those
    /// that follow it find their sums together.
    bool pair_up(const Operation& later, Pc pc) {
        unsigned least = later.form.opcode == Opcode::Fma ? 2 : 1;
        std::optional<std::pair<Pc, bool>> best;
        for (const Pc other : single_) {
            for (const bool is_low : {true, false}) {
                const Operation& earlier = function_.code[other];
                const unsigned packs =
                    is_low ? packs_for(earlier, later) : packs_for(later, earlier);
                if (packs < least && can_go_down_to(other, later)) {
                    least = packs;
                    best = {other, is_low};
                }
            }
        }
        if (!best) {
            single_.erase(single_.begin(), single_.begin() + (single_.size() / kMostSingle));
            single_.push_back(pc);
            return false;
        }
        const auto [other, is_low] = *best;
        const Operation earlier = function_.code[other];
        function_.code[other].removed = true;
        std::erase(single_, other);
        append_pair(is_low ? earlier : later, is_low ? later : earlier);
        return true;
    }

    void append_pair(const Operation& low, const Operation& high) {
        const Builder builder(function_, low.source);
        Instruction form = low.form;
        form.type = form.type == Type::F16 ? Type::F16x2 : Type::Bf16x2;
        std::array<Value, 5> sources = low.sources;
        for (std::size_t i = 0; i < form.halves.size() && function_.rows(sources[i]) != 0; ++i) {
            const Choice first = source_of(low, i);
            const Choice second = source_of(high, i);
            form.halves[i] = first == second ? first.half : Half::Both;
            if (!lie_together(first, second)) {
                sources[i] = builder.compute("mov.b32",
                                             {.opcode = Opcode::Pack,
                                              .type = Type::B32,
                                              .vector = 2,
                                              .halves = {first.half, second.half}},
                                             1, {first.word, second.word});
            }
        }
        const Value both = builder.compute(low.source.text + "x2", form, 1, sources);
        builder.append("mov.b32", {.opcode = Opcode::Unpack, .type = Type::B32, .vector = 2},
                       {low.destinations[0], high.destinations[0]}, {both});
    }

    Function& function_;
    Producers producers_;
    std::vector<Pc> read_at_;  ///< By register.
    std::vector<Pc> single_;   ///< The latest that have no partner yet.
};

}  // namespace

bool computes_one_half(const Operation& operation) {
    const Opcode opcode = operation.form.opcode;
    return (opcode == Opcode::Add || opcode == Opcode::Sub || opcode == Opcode::Mul ||
            opcode == Opcode::Fma) &&
           is_float(type_read(operation)) && operation.unconditional();
}

void choose_halves(Function& function) {
    Producers producers(function);
    producers.sweep([&](Operation& operation) { choose(function, producers, operation); });
}

void pair_halves(Function& function) {
    if (std::ranges::any_of(function.code, computes_one_half)) {
        HalfPairer(function).run();
    }
}

}  // namespace warpscope::ir
