#include "sm/issue_info.h"

#include <algorithm>

namespace warpscope {
namespace {

Unit unit_of(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const bool double_precision =
        instruction.type == Type::F64 || instruction.source_type == Type::F64;
    if (instruction.accesses_memory()) {
        return instruction.space == Space::Parameter ? Unit::Integer : Unit::LoadStore;
    }
    switch (opcode) {
        case Opcode::Div:
        case Opcode::Rem:
        case Opcode::Rcp:
        case Opcode::Sqrt: return instruction.mode == Mode::None ? Unit::Divide : Unit::Sfu;
        case Opcode::Rsqrt:
        case Opcode::Sin:
        case Opcode::Cos:
        case Opcode::Lg2:
        case Opcode::Ex2:
        case Opcode::Tanh:
        case Opcode::Popc:
        case Opcode::Clz:
        case Opcode::Bfind:
        case Opcode::Brev:
        case Opcode::Shfl: return Unit::Sfu;
        case Opcode::Cvt:
            if (double_precision) {
                return Unit::Fp64;
            }
            return is_float(instruction.type) || is_float(instruction.source_type) ? Unit::Sfu
                                                                                   : Unit::Integer;
        default: break;
    }
    if (opcode >= Opcode::Branch && opcode <= Opcode::WarpSync) {
        return Unit::Branch;
    }
    const bool arithmetic =
        (opcode >= Opcode::Add && opcode <= Opcode::Testp) || opcode == Opcode::Setp;
    if (arithmetic && is_float(instruction.type)) {
        return double_precision ? Unit::Fp64 : Unit::Fp32;
    }
    return Unit::Integer;
}

void add_operand(IssueInfo& info, Operand operand, std::uint32_t register_rows) {
    const auto add = [&info](std::uint32_t entry) {
        if (std::ranges::count(info.touched(), entry) == 0) {
            info.operands.at(info.operand_count++) = static_cast<std::uint16_t>(entry);
        }
    };
    if (operand.kind == Operand::Kind::Predicate && operand.index != kAlways.index) {
        add(register_rows + operand.index);
    }
    for (unsigned row = 0; operand.kind == Operand::Kind::Register && row < operand.rows; ++row) {
        add(operand.index + row);
    }
}

}  // namespace

const UnitConfig& config_of(const GpuConfig& config, Unit unit) {
    switch (unit) {
        case Unit::Integer: return config.unit.integer;
        case Unit::Fp32: return config.unit.fp32;
        case Unit::Fp64: return config.unit.fp64;
        case Unit::Sfu: return config.unit.sfu;
        case Unit::Divide: return config.unit.divide;
        default: return config.unit.branch;
    }
}

DecodedKernel::DecodedKernel(const Kernel& kernel, Line code_line)
    : instructions(kernel.code.size()),
      scoreboard_entries(kernel.register_rows + kernel.predicates),
      first_line(code_line) {
    unsigned run = 0;
    for (std::size_t pc = kernel.code.size(); pc-- > 0;) {
        const Instruction& instruction = kernel.code[pc];
        IssueInfo& info = instructions[pc];
        info.unit = unit_of(instruction);
        run = info.unit == Unit::Branch ? 1 : std::min(run + 1, 255U);
        info.run = static_cast<std::uint8_t>(run);
        for (const Operand destination : instruction.destinations) {
            add_operand(info, destination, kernel.register_rows);
        }
        info.written_count = info.operand_count;
        add_operand(info, instruction.guard, kernel.register_rows);
        for (const Operand source : instruction.sources) {
            add_operand(info, source, kernel.register_rows);
        }
    }
}

}  // namespace warpscope
