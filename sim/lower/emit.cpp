#include "lower/emit.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lower/disassemble.h"
#include "lower/interference.h"

namespace warpscope::ir {
namespace {

/// An estimate of what ptxas sets aside, such as its stack pointer.
constexpr std::uint32_t kReservedRegisters = 3;
constexpr std::uint32_t kMaxRows = 32768;
constexpr std::uint32_t kUnassigned = ~std::uint32_t{0};

class Emitter {
public:
    Emitter(const Function& function, bool share_rows, Kernel& kernel)
        : function_(function),
          share_rows_(share_rows),
          kernel_(kernel),
          interference_(find_interference(function)),
          first_row_(function.registers.size(), kUnassigned) {}

    void emit() {
        kernel_.registers = interference_.peak_rows + kReservedRegisters;
        for (const Operation& operation : function_.code) {
            Instruction instruction = operation.form;
            const auto convert = [this](Value value) { return operand(value); };
            instruction.guard = convert(operation.guard);
            std::ranges::transform(operation.sources, instruction.sources.begin(), convert);
            std::ranges::transform(operation.destinations, instruction.destinations.begin(),
                                   convert);
            kernel_.code.push_back(instruction);
            kernel_.sources.push_back(operation.source);
            kernel_.sources.back().text = disassemble(function_, operation);
        }
    }

private:
    /// The lowest place that no conflicting register of the same file holds.
    std::uint32_t first_fit(std::uint32_t id, std::uint32_t start, std::uint32_t used) const {
        const std::uint8_t rows = function_.registers[id].rows;
        std::vector<bool> taken(used + 2);
        for (const std::uint32_t other : interference_.neighbours[id]) {
            const std::uint8_t other_rows = function_.registers[other].rows;
            if (first_row_[other] != kUnassigned && (rows == 0) == (other_rows == 0)) {
                taken[first_row_[other]] = true;
                taken[first_row_[other] + (other_rows == 2 ? 1 : 0)] = true;
            }
        }
        while (taken[start] || (rows == 2 && taken[start + 1])) {
            ++start;
        }
        return start;
    }

    std::uint32_t place_register(std::uint32_t id) {
        if (first_row_[id] == kUnassigned) {
            const std::uint8_t rows = function_.registers[id].rows;
            std::uint32_t& used = rows == 0 ? kernel_.predicates : kernel_.register_rows;
            first_row_[id] = share_rows_ ? first_fit(id, rows == 0 ? 1 : 0, used) : used;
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
    bool share_rows_;
    Kernel& kernel_;
    Interference interference_;
    std::vector<std::uint32_t> first_row_;
    std::map<Constant, std::uint32_t> constant_rows_;
    std::uint32_t next_constant_row_ = 0;
};

}  // namespace

void emit(const Function& function, bool share_rows, Kernel& kernel) {
    Emitter(function, share_rows, kernel).emit();
}

}  // namespace warpscope::ir
