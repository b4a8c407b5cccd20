#include "lower/ir.h"

#include <utility>

namespace warpscope::ir {

Value Function::add_register(std::string name, std::uint8_t rows) {
    registers.push_back({std::move(name), rows});
    return {.kind = Value::Kind::Register, .id = static_cast<std::uint32_t>(registers.size() - 1)};
}

Value Function::add_constant(const Constant& constant, std::string text) {
    constants.push_back({constant, std::move(text)});
    return {.kind = Value::Kind::Constant, .id = static_cast<std::uint32_t>(constants.size() - 1)};
}

std::uint8_t Function::rows(Value value) const {
    if (value.kind == Value::Kind::Constant) {
        return constants[value.id].constant.rows;
    }
    return value.is_register() ? registers[value.id].rows : 0;
}

void Function::compact() {
    std::vector<Pc> moved_to(code.size());
    Pc kept = 0;
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        moved_to[pc] = kept;
        kept += code[pc].removed ? 0 : 1;
    }
    std::erase_if(code, [](const Operation& operation) { return operation.removed; });
    for (Operation& operation : code) {
        if (operation.form.opcode == Opcode::Branch) {
            operation.form.target = moved_to[operation.form.target];
        }
    }
}

}  // namespace warpscope::ir
