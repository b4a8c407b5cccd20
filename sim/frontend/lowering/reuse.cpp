// A result that a block has worked out already is not worked out again. nvcc cannot see into the
// inline PTX of CUDA's headers, so it leaves that to ptxas.
#include <map>

#include "lowering/control_flow.h"
#include "lowering/interference.h"
#include "lowering/passes.h"

namespace warpscope::ir {
namespace {

class Reuser {
public:
    Reuser(Function& function, bool loads_too)
        : function_(function), loads_too_(loads_too), held_(function.registers.size()) {}

    void run() {
        for (const BasicBlock& block : find_blocks(function_)) {
            results_.clear();
            at_entry_ = next_number_;
            for (Pc pc = block.begin; pc < block.end; ++pc) {
                visit(function_.code[pc]);
            }
        }
    }

private:
    /// The mnemonic with the halves read, the mode, and the value number or the constant of each
    /// source.
    using Key =
        std::pair<std::pair<std::string, Mode>, std::vector<std::pair<std::uint64_t, Constant>>>;
    struct Result {
        Value holder;
        std::uint64_t number = 0;
    };

    std::uint64_t number_of(Value value) {
        return held_[value.id] > at_entry_ ? held_[value.id] : held_[value.id] = ++next_number_;
    }

    Key key_of(const Operation& operation) {
        Key key = {{operation.source.text, operation.form.mode}, {}};
        for (const Value source : operation.sources) {
            if (source.is_register()) {
                key.second.emplace_back(number_of(source), Constant());
            } else if (source.kind == Value::Kind::Constant) {
                key.second.emplace_back(0, function_.constants[source.id].constant);
            }
        }
        for (const Half half : operation.form.halves) {
            key.first.first += static_cast<char>(half);
        }
        if (operation.form.opcode == Opcode::Load) {
            key.second.emplace_back(
                shared_version_,
                Constant{.value = static_cast<std::uint64_t>(operation.form.offset)});
        }
        return key;
    }

    bool is_reusable(const Operation& operation) const {
        const Instruction& form = operation.form;
        const auto is_predicate = [this](Value value) {
            return value.kind != Value::Kind::None && function_.rows(value) == 0;
        };
        const bool computes = (form.opcode == Opcode::Cvt || form.opcode == Opcode::Mov ||
                               form.sequence == Sequence::Product ||
                               (form.opcode == Opcode::ReadSpecial && !form.reads_time()) ||
                               form.traits().family == OpcodeTraits::Family::Arithmetic ||
                               form.traits().family == OpcodeTraits::Family::Bitwise) &&
                              form.traits().has(OpcodeTraits::kPure);
        const bool reads = loads_too_ && form.opcode == Opcode::Load &&
                           form.space == Space::Shared && !form.ordered && form.vector == 1 &&
                           size_of(form.type) == 4U * function_.rows(operation.destinations[0]);
        return (computes || reads) && operation.unconditional() &&
               operation.destinations[0].is_register() &&
               !operation.destinations[1].is_register() &&
               !is_predicate(operation.destinations[0]) &&
               std::ranges::none_of(operation.sources, is_predicate);
    }

    void visit(Operation& operation) {
        const Instruction& form = operation.form;
        if (form.traits().has(OpcodeTraits::kPinned) || form.ordered ||
            (form.opcode == Opcode::Store && form.space != Space::Global)) {
            ++shared_version_;
        }
        if (!is_reusable(operation)) {
            return for_each_definition(operation, [this](Value value) { held_[value.id] = 0; });
        }
        const Value target = operation.destinations[0];
        if (operation.form.opcode == Opcode::Mov) {
            held_[target.id] = is_copy(function_, operation) ? number_of(operation.sources[0]) : 0;
            return;
        }
        Result& result = results_[key_of(operation)];
        if (result.number == 0) {
            result.number = ++next_number_;
        } else if (held_[result.holder.id] == result.number) {
            make_move(operation, result.holder, function_.rows(target));
        }
        result.holder = target;
        held_[target.id] = result.number;
    }

    Function& function_;
    bool loads_too_;
    std::uint64_t shared_version_ = 0;  ///< Counts what may have changed shared memory.
    std::vector<std::uint64_t> held_;   ///< By register: the number of its value.
    std::map<Key, Result> results_;
    std::uint64_t next_number_ = 0;
    std::uint64_t at_entry_ = 0;  ///< Numbers up to this one are from other blocks.
};

}  // namespace

void reuse_results(Function& function) {
    Reuser(function, false).run();
}

void reuse_loads(Function& function) {
    Reuser(function, true).run();
}

}  // namespace warpscope::ir
