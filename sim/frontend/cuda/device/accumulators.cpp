#include "cuda/device/accumulators.h"

#include <algorithm>

namespace warpscope::cuda {
namespace {

using namespace ir;

const AsmTemplate* form_of(const Module& module, const Instruction& instruction) {
    return instruction.op == Op::Asm && !instruction.is_pure
               ? &module.templates[static_cast<std::size_t>(instruction.number)]
               : nullptr;
}

bool mentions(const AsmTemplate* form, std::string_view opcode) {
    return form != nullptr && form->text.find(opcode) != std::string::npos;
}

void tie_in_block(const Module& module, Function& function, BlockId block, std::vector<Tie>& ties) {
    std::vector<Value>& code = function.blocks[block].code;
    std::map<std::pair<Value, std::uint64_t>, Value> outputs;
    for (const Value value : code) {
        const Instruction& made = function[value];
        outputs[made.op == Op::Result ? std::pair(made.arguments[0], made.number)
                                      : std::pair(value, std::uint64_t{0})] = value;
    }
    Value fence = kNone;
    for (const Value value : std::vector(code)) {
        const AsmTemplate* form = form_of(module, function[value]);
        fence = mentions(form, "wgmma.fence") ? value : fence;
        for (std::size_t i = 0; form != nullptr && i < form->operands.size(); ++i) {
            const auto output = outputs.find({value, form->operands[i]});
            if (form->operands[i] >= form->outputs.size() || output == outputs.end()) {
                continue;
            }
            ties.push_back({value, i, output->second});
            if (const Value input = function[value].arguments[i];
                fence != kNone && function[input].op == Op::Constant) {
                const Value copy = function.create({.op = Op::Copy,
                                                    .kind = function[input].kind,
                                                    .arguments = {input},
                                                    .where = function[value].where,
                                                    .block = block});
                code.insert(std::ranges::find(code, fence), copy);
                function[value].arguments[i] = copy;
            }
        }
    }
}

}  // namespace

std::vector<Tie> tie_accumulators(const Module& module, Function& function) {
    std::vector<Tie> ties;
    if (std::ranges::any_of(function.code(), [&](Value value) {
            return mentions(form_of(module, function[value]), "wgmma.mma_async");
        })) {
        for (BlockId block = 0; block < function.blocks.size(); ++block) {
            tie_in_block(module, function, block, ties);
        }
    }
    return ties;
}

}  // namespace warpscope::cuda
