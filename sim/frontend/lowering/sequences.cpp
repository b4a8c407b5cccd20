// Divisions, roots and the like are sequences of machine instructions. Steps stand for all but the
// last of each: they take units, registers and time, and the PTX instruction still gives the value.
#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>

#include "isa/fragments.h"
#include "lowering/builder.h"
#include "lowering/control_flow.h"
#include "lowering/passes.h"

namespace warpscope::ir {
namespace {

/// A letter for each step, read from what CUDA 13's ptxas makes for sm_86, on the usual path:
/// A for the integer unit, M and H for low and high products, F for FP32, D for FP64, S for the
/// SFU, P for a comparison that guards the next, and B for a branch. Capitals wait for each other,
/// and small letters go beside them.
struct Recipe {
    std::string_view of_divisor;  ///< Not done again while the divisor, or the angle, stays.
    std::string_view rest;
};

Recipe integer_recipe(const Instruction& form) {
    const bool has_sign = is_signed(form.type);
    if (size_of(form.type) == 8) {
        // Where both fit in 32 bits, as sizes and indices do.
        return {"", "APBSaaSASmMHHAMPmAPAaB"};
    }
    if (form.opcode == Opcode::Rem) {
        return has_sign ? Recipe{"ASaSASmMH", "aaHMMPAPAm"} : Recipe{"SaaSASmMH", "HMMPAPM"};
    }
    return has_sign ? Recipe{"ASaSASmMH", "aaaHMPmAPAm"} : Recipe{"SaaSASmMH", "HAMPmAPA"};
}

Recipe recipe_of(const Instruction& form) {
    const bool is_exact = form.mode == Mode::None;
    const bool doubles = form.type == Type::F64;
    if (!is_float(form.type)) {
        const bool divides = form.opcode == Opcode::Div || form.opcode == Opcode::Rem;
        return divides ? integer_recipe(form) : Recipe();
    }
    if (form.type != Type::F32 && !doubles) {
        return {};
    }
    // Without .ftz, a tiny argument is scaled up, and the result down.
    const Recipe scaled = {"", form.flush_to_zero || doubles ? "" : "PFS"};
    switch (form.opcode) {
        case Opcode::Div:
            if (is_exact) {
                return {"", doubles ? "aaSaDDDDDDDDFPB" : "aSsFFFFFB"};
            }
            return form.mode == Mode::Full
                       ? Recipe{"aPFFS", "ff"}
                       : Recipe{form.flush_to_zero ? "S" : "PFS", form.flush_to_zero ? "" : "f"};
        case Opcode::Sqrt:
            return is_exact ? Recipe{"", doubles ? "aaaSaaDDDDDDdaDB" : "aaSaBFfFF"} : scaled;
        case Opcode::Rcp:
            return is_exact ? Recipe{"", doubles ? "aSaaDDDDDB" : "aAAPBSFFF"} : scaled;
        case Opcode::Rsqrt:
            return doubles && !form.flush_to_zero ? Recipe{"", "aSaaDDDDDB"} : scaled;
        // The SFU takes an angle in turns.
        case Opcode::Sin:
        case Opcode::Cos: return {"F", ""};
        case Opcode::Lg2:
        case Opcode::Ex2: return scaled;
        default: return {};
    }
}

/// A literal divisor's reciprocal is known, and a power of two is a product.
Recipe recipe_of(const Operation& operation, const Function& function) {
    const Instruction& form = operation.form;
    const bool by_literal = form.opcode == Opcode::Div && form.type == Type::F32 &&
                            form.mode == Mode::None && function.immediate(operation.sources[1]);
    return by_literal ? Recipe{"", "aaafFsFFB"} : recipe_of(form);
}

Instruction form_of(char letter, Sequence sequence) {
    Instruction form = {.opcode = Opcode::Step, .type = Type::B32, .sequence = sequence};
    switch (std::toupper(letter)) {
        case 'M': form.mode = Mode::Lo; break;
        case 'H': form.mode = Mode::Hi; break;
        case 'S': form.mode = Mode::Approx; break;
        case 'B': form.mode = Mode::Sync; break;
        case 'F': form.type = Type::F32; break;
        case 'D': form.type = Type::F64; break;
        default: break;
    }
    return form;
}

class Expander {
public:
    explicit Expander(Function& function)
        : function_(function), writes_(function.registers.size()) {
        for (Pc pc = 0; pc < function.code.size(); ++pc) {
            for_each_definition(function.code[pc],
                                [&](Value value) { writes_[value.id].push_back(pc); });
            for_each_target(function.code[pc], [&](Pc target) {
                if (target <= pc) {
                    loops_[target] = pc;
                }
            });
        }
    }

    void run() {
        for (Pc pc = 0; pc < function_.code.size(); ++pc) {
            expand(pc);
        }
        function_.rewrite([this](Pc pc, Operation operation) {
            std::ranges::move(before_[pc], std::back_inserter(function_.code));
            function_.code.push_back(std::move(operation));
            std::ranges::move(after_[pc], std::back_inserter(function_.code));
        });
    }

private:
    struct Chain {
        Value main = {};
        Value side = {};
        Value guard = kTrue;
    };

    /// The start of the outermost loop round `pc` that leaves `value` alone, or 0.
    Pc invariant_from(Pc pc, Value value) const {
        for (const auto& [begin, end] : loops_) {
            const auto is_inside = [&, begin = begin, end = end](Pc at) {
                return at >= begin && at <= end;
            };
            if (begin != 0 && is_inside(pc) &&
                (!value.is_register() || std::ranges::none_of(writes_[value.id], is_inside))) {
                return begin;
            }
        }
        return 0;
    }

    /// The first of them read `inputs`.
    void add_steps(std::string_view letters, const Operation& whole, std::array<Value, 2> inputs,
                   Chain& chain, std::vector<Operation>& steps) {
        const std::string mnemonic = whole.source.text.substr(0, whole.source.text.find('.'));
        bool is_first = true;
        for (const char letter : letters) {
            const bool is_main = std::isupper(letter) != 0;
            Operation& step = steps.emplace_back(
                Operation{.form = form_of(letter, whole.form.sequence), .source = whole.source});
            step.source.text = mnemonic + ".step";
            Value& latest = is_main ? chain.main : chain.side;
            step.sources[0] = latest.is_register() ? latest : inputs[0];
            if (is_main && std::exchange(is_first, false)) {
                step.sources[1] = inputs[0];
                step.sources[2] = inputs[1];
            }
            step.guard = is_main ? std::exchange(chain.guard, kTrue) : kTrue;
            step.writes_first = true;
            if (letter != 'B') {
                step.destinations[0] = Builder(function_, {}).temporary(letter == 'P' ? 0 : 1);
                (letter == 'P' ? chain.guard : latest) = step.destinations[0];
            }
        }
    }

    void expand(Pc pc) {
        Operation& whole = function_.code[pc];
        const Recipe recipe = recipe_of(whole, function_);
        if (recipe.of_divisor.empty() && recipe.rest.empty()) {
            return;
        }
        const Opcode opcode = whole.form.opcode;
        const bool divides =
            !is_float(whole.form.type) && (opcode == Opcode::Div || opcode == Opcode::Rem);
        const bool turns = opcode == Opcode::Sin || opcode == Opcode::Cos;
        if (divides && !function_.immediate(whole.sources[1])) {
            whole.form.sequence = Sequence::IntegerDivision;
        } else if (!turns) {  // A sine is still one instruction of the SFU.
            whole.form.sequence = Sequence::Other;
        }
        Chain chain = reciprocal(pc, whole.sources[turns ? 0 : 1], recipe.of_divisor);
        add_steps(recipe.rest, whole, {whole.sources[0], whole.sources[1]}, chain, before_[pc]);
        whole.sources[3] = chain.side;
        whole.sources[4] = chain.main;
    }

    /// As with ptxas, it is shared by divisions, and made before a loop that does not change it.
    Chain reciprocal(Pc pc, Value divisor, std::string_view letters) {
        const Operation& whole = function_.code[pc];
        if (letters.empty()) {
            return {};
        }
        const Pc loop = invariant_from(pc, divisor);
        const auto [entry, added] = reciprocals_.try_emplace(
            {letters, divisor.is_register() ? divisor.id + 1 : 0,
             divisor.is_register() ? Constant() : function_.constants[divisor.id].constant,
             loop != 0 ? loop : unchanged_from(pc, divisor)});
        if (added) {
            add_steps(letters, whole, {divisor}, entry->second,
                      loop != 0 ? after_[loop - 1] : before_[pc]);
        }
        return entry->second;
    }

    /// How far back from `pc`, within its basic block, `value` has stayed the same.
    Pc unchanged_from(Pc pc, Value value) const {
        Pc from = std::prev(std::ranges::upper_bound(blocks_, pc, {}, &BasicBlock::begin))->begin;
        for (const Pc write : value.is_register() ? writes_[value.id] : std::vector<Pc>()) {
            from = write < pc ? std::max(from, write + 1) : from;
        }
        return from;
    }

    Function& function_;
    std::vector<BasicBlock> blocks_ = find_blocks(function_);
    std::vector<std::vector<Pc>> writes_;  ///< By register.
    std::map<Pc, Pc> loops_;               ///< From the first PC to the last.
    std::map<std::tuple<std::string_view, std::uint32_t, Constant, Pc>, Chain> reciprocals_;
    std::map<Pc, std::vector<Operation>> before_;
    std::map<Pc, std::vector<Operation>> after_;
};

/// From what CUDA 13's ptxas makes for sm_80, sm_86, sm_90 and sm_120. Shuffles count as A.
struct Emulation {
    std::string steps;  ///< For each register of the factors.
    std::uint8_t passes = 1;
};

Emulation emulation_of(const Instruction& form, std::uint32_t capability) {
    const auto letters = [](unsigned whole, char other, unsigned others) {
        return std::string(whole, 'A') + std::string(others, other);
    };
    if (form.matrix.layout == FragmentLayout::QuadPairs && capability >= 80) {
        return {form.type == Type::F32 ? letters(5, 'F', 16) : letters(7, 'F', 23), 0};
    }
    const unsigned bits = capability >= 90 ? bits_in(form.matrix.a) : 0;
    if (bits == 4) {
        return {letters(23, 'M', 7), 2};
    }
    if (bits == 8 && holds_floats(form.matrix.a) && capability < 120) {
        return {"AA", 2};
    }
    if (bits == 1 && capability > 90) {
        return {letters(16, 'M', 0), 8};
    }
    return bits == 1 && form.mode == Mode::Xor ? Emulation{"AA", 2} : Emulation();
}

/// Each register has a chain of steps, whose end also waits for the chain before.
Value add_emulation(Function& function, const Operation& whole, std::string_view letters) {
    const Instruction& form = whole.form;
    const unsigned addends =
        accumulator_elements(form.matrix) / elements_in_register(form.source_type);
    // But for 8-bit floats it is a subroutine, so products cannot share its work on a factor.
    const Value argument = bits_in(form.matrix.a) == 8 ? Value() : whole.more_sources.back();
    Value end;
    for (Value latest : std::span(whole.more_sources).first(whole.more_sources.size() - addends)) {
        for (const char letter : letters) {
            Operation step = {.form = form_of(letter, Sequence::Product), .source = whole.source};
            step.source.text = "mma.step";
            step.sources[0] = latest;
            step.sources[2] = argument;
            step.writes_first = true;
            latest = step.destinations[0] = Builder(function, {}).temporary(1);
            function.code.push_back(std::move(step));
        }
        function.code.back().sources[1] = std::exchange(end, latest);
    }
    return end;
}

}  // namespace

void expand_sequences(Function& function) {
    Expander(function).run();
}

void emulate_products(Function& function, std::uint32_t capability) {
    function.rewrite([&](Pc, Operation operation) {
        Instruction& form = operation.form;
        const Emulation emulation =
            form.opcode == Opcode::MatrixProduct ? emulation_of(form, capability) : Emulation();
        if (emulation.passes != 1) {
            operation.sources[4] = add_emulation(function, operation, emulation.steps);
            form.matrix.passes = emulation.passes;
            form.sequence = emulation.passes == 0 ? Sequence::Product : Sequence::None;
        }
        function.code.push_back(std::move(operation));
    });
}

}  // namespace warpscope::ir
