#include "cuda/host/assembly/assembler.h"

#include <algorithm>

#include "cuda/host/assembly/selection.h"
#include "cuda/host/assembly/strip_planner.h"
#include "cuda/optimise/pipeline.h"

namespace warpscope::cuda {
namespace {

using namespace ir;

/// Makes one step of the commonest runs: an index into an array, and a comparison with its branch.
/// An Offset then has its scale as its number, and a Branch the comparison's operation.
void fuse(Function& function) {
    const std::vector<std::uint32_t> uses = count_uses(function);
    for (const Value value : function.code()) {
        Instruction& instruction = function[value];
        if (instruction.op == Op::Branch) {
            const Instruction& test = function[instruction.arguments[0]];
            if (!test.is_comparison() || uses[instruction.arguments[0]] != 1) {
                continue;
            }
            instruction.number = static_cast<std::uint64_t>(test.op);
            instruction.is_signed = test.is_signed;
            instruction.arguments = test.arguments;
        } else if (instruction.op == Op::Offset) {
            Value& index = instruction.arguments[1];
            const bool is_scaled = function[index].op == Op::Mul &&
                                   function[function[index].arguments[1]].op == Op::Constant;
            instruction.number = is_scaled ? function[function[index].arguments[1]].number : 1;
            index = is_scaled ? function[index].arguments[0] : index;
            const Instruction& made = function[index];
            if (made.op == Op::Convert && made.is_signed &&
                function[made.arguments[0]].kind == Kind::I32) {
                index = made.arguments[0];
            }
        }
    }
    remove_dead_code(function);
}

class Assembler {
public:
    Assembler(const Module& module, Function& function, Routine& routine)
        : module_(module),
          function_(function),
          routine_(routine),
          names_(leave_ssa(function)),
          graph_(function),
          registers_(function.values.size(), kNone) {}

    void run() {
        routine_.registers = static_cast<std::uint32_t>(function_.parameters.size());
        const std::vector<std::uint32_t> uses = count_uses(function_);
        for (const auto& entry : function_.leaves) {
            if (uses[entry.second] != 0) {
                place_leaf(entry.second);
            }
        }
        std::vector<std::size_t> starts(function_.blocks.size());
        for (const BlockId block : graph_.order()) {
            starts[block] = routine_.steps.size();
            for (const Value value : function_.blocks[block].code) {
                translate(value);
            }
        }
        AssembledFunction whole = {module_, function_, uses};
        for (const auto& [index, from, to] : jumps_) {
            Step& step = routine_.steps[index];
            step.number = static_cast<std::int64_t>(starts[to]) - static_cast<std::int64_t>(index);
            if (step.number <= 0) {
                step.scale = whole.jumps_back[{from, to}] =
                    static_cast<std::uint32_t>(1 - step.number);
            }
        }
        // Where loops start at one step, the innermost has it.
        std::set<std::size_t> taken;
        for (const auto& [index, from, to] : jumps_) {
            if (starts[to] <= index && taken.insert(starts[to]).second) {
                add_strip(whole, to, starts[to], index);
            }
        }
        std::ranges::sort(routine_.strips, {}, &Strip::header);
    }

private:
    void place_leaf(Value value) {
        const Instruction& leaf = function_[value];
        const auto index = static_cast<std::uint32_t>(leaf.number);
        registers_[value] = leaf.op == Op::Parameter ? index : routine_.registers++;
        if (leaf.op != Op::Parameter) {
            routine_.constants.push_back(leaf.number +
                                         (leaf.op == Op::FunctionAddress ? kFirstRoutine : 0));
        }
        if (leaf.op == Op::GlobalAddress) {
            routine_.globals.push_back({registers_[value], index});
        }
        if (leaf.op != Op::SlotAddress) {
            return;
        }
        routine_.locals.push_back(
            {registers_[value], static_cast<std::uint32_t>(routine_.slots.size())});
        routine_.slots.push_back(function_.slots[index]);
    }

    std::uint32_t register_of(Value value) {
        std::uint32_t& place = registers_[names_[value]];
        return place = place == kNone ? routine_.registers++ : place;
    }

    Step& add(Form form, Value value) {
        routine_.places.push_back(function_[value].where);
        Step& step = routine_.steps.emplace_back(Step{.number = function_[value].offset()});
        step.set_form(form);
        return step;
    }

    Step& add_jump(Form form, Value value, BlockId target) {
        jumps_.emplace_back(routine_.steps.size(), function_[value].block, target);
        return add(form, value);
    }

    void translate_jump(Value value, const Instruction& jump) {
        const auto follows = [&](BlockId block) {
            return graph_.rank(block) == graph_.rank(jump.block) + 1;
        };
        const unsigned way = jump.op == Op::Branch && follows(jump.blocks[0]) ? 1 : 0;
        if (jump.op == Op::Branch) {
            const BranchTest test = select_test(function_, jump, way);
            Step& step = add_jump(test.form, value, jump.blocks[way]);
            step.a = register_of(test.left);
            step.b = register_of(test.right);
        }
        if (way == 0 && !follows(jump.blocks.back())) {
            add_jump({Shape::Jump}, value, jump.blocks.back());
        }
    }

    void translate(Value value) {
        const Instruction& instruction = function_[value];
        const Values& arguments = instruction.arguments;
        if (instruction.op == Op::Phi) {
            return;
        }
        if (instruction.op == Op::Jump || instruction.op == Op::Branch) {
            return translate_jump(value, instruction);
        }
        const Form form = select_form(function_, instruction);
        Step& step = add(form, value);
        if (instruction.kind != Kind::Void || instruction.op == Op::Call) {
            step.result = register_of(value);
        }
        for (unsigned i = 0; i < form.operands(); ++i) {
            step.operand(i) = register_of(arguments[i]);
        }
        if (instruction.op == Op::Store) {
            step.result = register_of(arguments[1]);
        } else if (instruction.op == Op::Call) {
            step.b = static_cast<std::uint32_t>(routine_.arguments.size());
            step.c = static_cast<std::uint32_t>(arguments.size() - 1);
            for (const Value argument : std::span(arguments).subspan(1)) {
                routine_.arguments.push_back(register_of(argument));
            }
        }
    }

    void add_strip(const AssembledFunction& whole, BlockId header, std::size_t first,
                   std::size_t latch) {
        constexpr std::size_t kMostSteps = 600;
        const std::optional<Loop> loop =
            latch - first < kMostSteps ? loop_at(function_, graph_, header) : std::nullopt;
        const std::optional<Turn> turn = loop ? graph_of_turn(whole, *loop) : std::nullopt;
        if (std::optional<Strip> strip =
                turn ? plan_strip(*turn, [this](Value value) { return register_of(value); })
                     : std::nullopt) {
            strip->header = static_cast<std::uint32_t>(first);
            strip->latch = static_cast<std::uint32_t>(latch);
            routine_.strips.push_back(std::move(*strip));
        }
    }

    const Module& module_;
    Function& function_;
    Routine& routine_;
    std::vector<Value> names_;
    Graph graph_;
    std::vector<std::uint32_t> registers_;
    std::vector<std::tuple<std::size_t, BlockId, BlockId>> jumps_;  ///< The step, from and to.
};

}  // namespace

Executable assemble(Module& module, Sources& sources) {
    Reached roots = {module.initialisers, {}};
    roots.functions.insert(roots.functions.end(), {module.main, module.exit});
    const Reached reached = optimise({module, sources}, roots);
    Executable executable = {std::vector<Routine>(module.functions.size()),
                             {module.globals.begin(), module.globals.end()},
                             module.initialisers,
                             module.main,
                             module.exit};
    for (const std::uint32_t index : reached.functions) {
        Function& function = module.functions[index];
        Routine& routine =
            executable.routines[index] = {function.source_name, function.name, function.parameters,
                                          function.is_kernel, function.is_library};
        if (!function.is_defined() || !function.on_host || function.is_kernel) {
            continue;
        }
        fuse(function);
        Assembler(module, function, routine).run();
    }
    return executable;
}

}  // namespace warpscope::cuda
