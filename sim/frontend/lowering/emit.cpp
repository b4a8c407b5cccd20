#include "lowering/emit.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "lowering/banks.h"
#include "lowering/disassemble.h"
#include "lowering/interference.h"

namespace warpscope::ir {
namespace {

constexpr std::uint32_t kMaxRows = 32768;
constexpr std::uint32_t kUnassigned = ~std::uint32_t{0};

class Emitter {
public:
    Emitter(const Function& function, const LowerOptions& options, Kernel& kernel)
        : function_(function),
          options_(options),
          kernel_(kernel),
          interference_(find_interference(function)),
          first_row_(function.registers.size(), kUnassigned),
          plan_(function, options) {
        // Pairs are not aligned, so the two sides of a copy could otherwise share just one row.
        for (const Operation& operation : function.code) {
            if (is_copy(function, operation) && function.rows(operation.sources[0]) == 2) {
                const std::uint32_t to = operation.destinations[0].id;
                const std::uint32_t from = operation.sources[0].id;
                interference_.neighbours[to].push_back(from);
                interference_.neighbours[from].push_back(to);
            }
        }
    }

    void emit() {
        kernel_.registers = interference_.peak_rows + kReservedRegisters;
        for (const Operation& operation : function_.code) {
            Instruction instruction = operation.form;
            const auto convert = [this](Value value) { return operand(value); };
            instruction.reused = plan_.reused[kernel_.code.size()];
            instruction.guard = convert(operation.guard);
            std::ranges::transform(operation.sources, instruction.sources.begin(), convert);
            std::ranges::transform(operation.destinations, instruction.destinations.begin(),
                                   convert);
            add_tables(operation, instruction);
            name_registers(operation);
            kernel_.code.push_back(instruction);
            kernel_.sources.push_back(operation.source);
            kernel_.sources.back().text = disassemble(function_, operation);
        }
    }

private:
    void name_registers(const Operation& operation) {
        const Instruction& form = operation.form;
        const auto pc = static_cast<Pc>(kernel_.code.size());
        const auto named = [&](Value value, bool typed) -> NamedRegister& {
            const auto [entry, added] =
                names_.try_emplace(value.id, kernel_.named_registers.size());
            if (added) {
                kernel_.named_registers.push_back(
                    {function_.registers[value.id].name, operand(value)});
            }
            NamedRegister& found = kernel_.named_registers[entry->second];
            found.floating |= typed && found.place.rows != 0 &&
                              (form.type == Type::F32 || form.type == Type::F64);
            return found;
        };
        const bool computes =
            form.traits().family == OpcodeTraits::Family::Arithmetic || form.opcode == Opcode::Setp;
        for_each_use(operation, [&](Value value) { named(value, computes).reads.push_back(pc); });
        for_each_definition(operation,
                            [&](Value value) { named(value, true).writes.push_back(pc); });
    }

    void add_tables(const Operation& operation, Instruction& instruction) {
        if (instruction.opcode == Opcode::Jump) {
            instruction.target = static_cast<Pc>(kernel_.jump_tables.size());
            kernel_.jump_tables.push_back(operation.targets);
        } else if (instruction.has_operand_list()) {
            instruction.target = static_cast<Pc>(kernel_.operand_lists.size());
            OperandList& list = kernel_.operand_lists.emplace_back();
            const auto convert = [this](Value value) { return operand(value); };
            std::ranges::transform(operation.more_sources, std::back_inserter(list.sources),
                                   convert);
            std::ranges::transform(operation.more_destinations,
                                   std::back_inserter(list.destinations), convert);
        }
    }

    /// The lowest place in its bank that no conflicting register of the same file holds.
    std::uint32_t first_fit(std::uint32_t id, std::uint32_t start, std::uint32_t used) const {
        const std::uint8_t rows = function_.registers[id].rows;
        std::vector<bool> taken(used + options_.register_banks + 2);
        for (const std::uint32_t other : interference_.neighbours[id]) {
            const std::uint8_t other_rows = function_.registers[other].rows;
            if (first_row_[other] != kUnassigned && (rows == 0) == (other_rows == 0)) {
                taken[first_row_[other]] = true;
                taken[first_row_[other] + (other_rows == 2 ? 1 : 0)] = true;
            }
        }
        const std::uint32_t bank = plan_.banks[id];
        std::uint32_t row = start;
        while (taken[row] || (rows == 2 && taken[row + 1]) ||
               (bank != BankPlan::kAny && row % options_.register_banks != bank)) {
            ++row;
        }
        return row;
    }

    std::uint32_t place_register(std::uint32_t id) {
        if (first_row_[id] == kUnassigned) {
            const std::uint8_t rows = function_.registers[id].rows;
            std::uint32_t& used = rows == 0 ? kernel_.predicates : kernel_.register_rows;
            first_row_[id] = options_.optimise ? first_fit(id, rows == 0 ? 1 : 0, used) : used;
            used = std::max(used, first_row_[id] + (rows == 2 ? 2 : 1));
        }
        return first_row_[id];
    }

    std::uint32_t place_constant(const Constant& constant) {
        const auto [entry, added] = constant_rows_.try_emplace(constant, next_constant_row_);
        if (added) {
            kernel_.constants.push_back(constant);
            next_constant_row_ += constant.rows;
        }
        return entry->second;
    }

    Operand operand(Value value) {
        if (value.kind == Value::Kind::None) {
            return {};
        }
        Operand result = {Operand::Kind::Predicate, function_.rows(value), value.negated};
        std::uint32_t index = 0;
        if (value.kind == Value::Kind::Constant) {
            result.kind = Operand::Kind::Constant;
            index = place_constant(function_.constants[value.id].constant);
        } else if (value.is_register()) {
            result.kind = result.rows == 0 ? Operand::Kind::Predicate : Operand::Kind::Register;
            index = place_register(value.id);
        }
        if (index + 2 > kMaxRows) {
            throw Unsupported(
                function_.where,
                fmt::format("the kernel needs more than {} registers or constants", kMaxRows));
        }
        result.index = static_cast<std::uint16_t>(index);
        return result;
    }

    const Function& function_;
    const LowerOptions& options_;
    Kernel& kernel_;
    Interference interference_;
    std::vector<std::uint32_t> first_row_;
    BankPlan plan_;
    std::map<std::uint32_t, std::size_t> names_;
    std::map<Constant, std::uint32_t> constant_rows_;
    std::uint32_t next_constant_row_ = 0;
};

}  // namespace

void emit(const Function& function, const LowerOptions& options, Kernel& kernel) {
    Emitter(function, options, kernel).emit();
}

}  // namespace warpscope::ir
