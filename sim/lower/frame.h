// What the names in a function's body stand for, in one inlined copy of it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "lower/storage.h"

namespace warpscope {

/// What all the frames of one kernel share.
struct KernelContext {
    const ptx::Module& module;
    KernelStorage& storage;
    ir::Function& function;
};

/// How closely a register's size must match its operand's type.
enum class Fit : std::uint8_t { Exact, OrWider };

/// A .param variable of a call. Calls are inlined, so it lives in registers, a word in each.
struct CallParameter {
    Bytes bytes = 0;
    std::map<std::uint32_t, ir::Value> words;
};

/// A memory operand.
struct AddressOperand {
    ir::Value base;
    std::int64_t offset = 0;
    std::optional<Space> space;          ///< Set if the operand names a variable.
    CallParameter* parameter = nullptr;  ///< Set in place of `base`.
};

/// Every failure is an InputError.
class Frame {
public:
    Frame(KernelContext context, const ptx::Function& function, const Frame* caller)
        : context_(context), function_(function), caller_(caller) {}

    const ptx::Function& function() const { return function_; }
    const Frame* caller() const { return caller_; }

    /// Names are looked up from the statement's scope outwards.
    void enter(const ptx::Statement& statement) { scope_ = statement.scope; }

    ir::Value source(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact);
    ir::Value destination(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact);
    AddressOperand address(const ptx::Operand& operand);
    /// The condition code of add.cc and its kin, held like a predicate.
    ir::Value carry_flag();
    /// The index of the statement that follows the label.
    std::uint32_t label(const ptx::Operand& operand) const;

    /// Makes this frame's parameter `name` the same storage as the caller's `argument`.
    void bind(const std::string& name, Frame& caller, const ptx::Operand& argument);

    /// Null if the name is not declared.
    const ptx::Declaration* find(const std::string& name) const;

private:
    const ptx::Declaration& declared(const ptx::Operand& operand) const;
    ir::Value register_value(const ptx::Declaration& declaration, const ptx::Operand& operand);
    ir::Value checked_register(const ptx::Operand& operand, Type type, Fit fit);
    CallParameter& call_parameter(const ptx::Declaration& declaration);
    [[noreturn]] void fail(const ptx::Operand& operand, std::string cause) const;

    KernelContext context_;
    const ptx::Function& function_;
    const Frame* caller_;
    std::uint32_t scope_ = 0;
    ir::Value carry_flag_;
    std::map<std::pair<const ptx::Declaration*, std::string>, ir::Value> registers_;
    std::map<const ptx::Declaration*, CallParameter> own_parameters_;
    std::map<const ptx::Declaration*, CallParameter*> bound_parameters_;
};

}  // namespace warpscope
