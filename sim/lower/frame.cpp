#include "lower/frame.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/suggest.h"
#include "lower/literals.h"
#include "ptx/declaration_parser.h"

namespace warpscope {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::StateSpace;

std::uint8_t rows_of(unsigned bytes) {
    return static_cast<std::uint8_t>(divide_up(bytes, 4U));
}

std::string describe_size(unsigned bytes) {
    return bytes == 0 ? "a predicate" : fmt::format("a {}-bit register", 8 * bytes);
}

const ptx::Declaration* find_in(const ptx::Scope& scope, const std::string& name) {
    if (const auto exact = scope.declarations.find(name); exact != scope.declarations.end()) {
        return &exact->second;
    }
    // %r12 may be register 12 of %r<N>, or register 2 of %r1<N>.
    constexpr std::size_t kMostDigits = 8;
    for (std::size_t digits = 1; digits <= kMostDigits && digits < name.size(); ++digits) {
        const std::size_t cut = name.size() - digits;
        if (name[cut] < '0' || name[cut] > '9') {
            break;
        }
        const auto range = scope.declarations.find(name.substr(0, cut) + "<>");
        if (range != scope.declarations.end() && (digits == 1 || name[cut] != '0') &&
            std::stoul(name.substr(cut)) < range->second.range) {
            return &range->second;
        }
    }
    return nullptr;
}

}  // namespace

void Frame::fail(const ptx::Operand& operand, std::string cause) const {
    throw InputError(context_.module.where(operand.place), std::move(cause));
}

const ptx::Declaration* Frame::find(const std::string& name) const {
    for (std::uint32_t scope = scope_;; scope = function_.scopes[scope].parent) {
        if (const ptx::Declaration* found = find_in(function_.scopes[scope], name)) {
            return found;
        }
        if (scope == 0) {
            const auto global = context_.module.variables.find(name);
            return global == context_.module.variables.end() ? nullptr : &global->second;
        }
    }
}

const ptx::Declaration& Frame::declared(const ptx::Operand& operand) const {
    if (const ptx::Declaration* declaration = find(operand.name)) {
        return *declaration;
    }
    const SourceLocation where = context_.module.where(operand.place);
    if (std::ranges::count(context_.module.functions, operand.name, &ptx::Function::name) > 0) {
        throw ir::Unsupported(where, "the address of a function is not supported");
    }
    if (operand.name.find('.') != std::string::npos) {
        throw ir::Unsupported(where, quote(operand.name) + " is not a supported register");
    }
    throw InputError(where, quote(operand.name) + " is not declared");
}

ir::Value Frame::register_value(const ptx::Declaration& declaration, const ptx::Operand& operand) {
    const unsigned bytes = ptx::bytes_of_type(declaration.type).value_or(0);
    if (declaration.vector > 1 || bytes > 8) {
        throw ir::Unsupported(context_.module.where(operand.place),
                              "vector and 128-bit registers are not supported");
    }
    const auto [entry, added] = registers_.try_emplace({&declaration, operand.name});
    if (added) {
        entry->second = context_.function.add_register(operand.name, rows_of(bytes));
    }
    return entry->second;
}

ir::Value Frame::checked_register(const ptx::Operand& operand, Type type, Fit fit) {
    const ptx::Declaration& declaration = declared(operand);
    if (declaration.space != StateSpace::Register || operand.bits != 0) {
        fail(operand, "expected a register here");
    }
    ir::Value value = register_value(declaration, operand);
    const unsigned has = ptx::bytes_of_type(declaration.type).value_or(0);
    const unsigned wanted = size_of(type);
    if (fit == Fit::OrWider ? has < wanted : has != wanted) {
        fail(operand, fmt::format("{} is {}, but this operand needs {}", quote(operand.name),
                                  describe_size(has), describe_size(wanted)));
    }
    if (operand.negated && type != Type::Pred) {
        fail(operand, "only a predicate can be negated with '!'");
    }
    value.negated = operand.negated;
    return value;
}

ir::Value Frame::source(const ptx::Operand& operand, Type type, Fit fit) {
    const std::uint8_t rows = rows_of(size_of(type));
    if (operand.kind == Kind::Name && operand.name == "WARP_SZ") {
        return source({.kind = Kind::Integer, .place = operand.place, .bits = kWarpSize}, type);
    }
    if (operand.kind != Kind::Name) {
        const std::uint64_t bits = literal_bits(context_.module, operand, type);
        if (type == Type::Pred) {
            return {.kind = ir::Value::Kind::True, .negated = bits == 0};
        }
        return context_.function.add_constant({.rows = rows, .value = bits},
                                              literal_text(bits, type));
    }
    const ptx::Declaration& declaration = declared(operand);
    if (declaration.space == StateSpace::Register || size_of(type) < 4 || is_float(type)) {
        return checked_register(operand, type, fit);
    }
    Constant address = context_.storage.address_of(declaration, operand.place);
    if (address.kind == Constant::Kind::Variable && rows < 2) {
        fail(operand, "the address of " + quote(operand.name) + " needs 64 bits");
    }
    address.rows = rows;
    address.value += operand.bits;
    const auto offset = static_cast<std::int64_t>(operand.bits);
    return context_.function.add_constant(
        address, offset == 0 ? operand.name : fmt::format("{}{:+}", operand.name, offset));
}

ir::Value Frame::destination(const ptx::Operand& operand, Type type, Fit fit) {
    if (operand.kind != Kind::Name || operand.negated) {
        fail(operand, "a result must go to a register");
    }
    if (operand.name == "_") {
        return context_.function.add_register("_", rows_of(size_of(type)));
    }
    return checked_register(operand, type, fit);
}

AddressOperand Frame::address(const ptx::Operand& operand) {
    if (operand.kind != Kind::Address || operand.elements.size() != 1) {
        fail(operand, "expected an address in square brackets");
    }
    ptx::Operand base = operand.elements[0];
    if (base.kind != Kind::Name) {
        return {.base = source(base, Type::U64)};
    }
    AddressOperand result = {.offset = static_cast<std::int64_t>(std::exchange(base.bits, 0))};
    const ptx::Declaration& declaration = declared(base);
    if (declaration.space == StateSpace::Register) {
        result.base = checked_register(base, Type::U32, Fit::OrWider);
        return result;
    }
    result.space = space_of(declaration);
    if (result.space == Space::Parameter && !context_.storage.is_kernel_parameter(declaration)) {
        result.parameter = &call_parameter(declaration);
    } else {
        result.base = source(base, Type::U64);
    }
    return result;
}

ir::Value Frame::carry_flag() {
    if (!carry_flag_.is_register()) {
        carry_flag_ = context_.function.add_register("CC.CF", 0);
    }
    return carry_flag_;
}

std::uint32_t Frame::label(const ptx::Operand& operand) const {
    if (operand.kind != Kind::Name || operand.bits != 0) {
        fail(operand, "expected a label here");
    }
    for (std::uint32_t scope = scope_;; scope = function_.scopes[scope].parent) {
        const auto& labels = function_.scopes[scope].labels;
        if (const auto found = labels.find(operand.name); found != labels.end()) {
            return found->second;
        }
        if (scope == 0) {
            fail(operand, "the label " + quote(operand.name) + " is not defined");
        }
    }
}

CallParameter& Frame::call_parameter(const ptx::Declaration& declaration) {
    if (const auto bound = bound_parameters_.find(&declaration); bound != bound_parameters_.end()) {
        return *bound->second;
    }
    return own_parameters_.try_emplace(&declaration, CallParameter{bytes_of(declaration), {}})
        .first->second;
}

void Frame::bind(const std::string& name, Frame& caller, const ptx::Operand& argument) {
    const ptx::Declaration& formal = function_.scopes[0].declarations.at(name);
    const ptx::Declaration* actual =
        argument.kind == Kind::Name ? &caller.declared(argument) : nullptr;
    if (formal.space != StateSpace::Parameter || actual == nullptr ||
        actual->space != StateSpace::Parameter || context_.storage.is_kernel_parameter(*actual)) {
        throw ir::Unsupported(context_.module.where(argument.place),
                              "a call's arguments and results must be .param variables");
    }
    bound_parameters_[&formal] = &caller.call_parameter(*actual);
}

}  // namespace warpscope
