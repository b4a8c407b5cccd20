// Typed expression trees, with every conversion, call and temporary spelled out.
#pragma once

#include "cuda/front/entities.h"

namespace warpscope::cuda {

using Exprs = std::vector<Expr*>;

/// What a function's name stands for until its arguments choose among the candidates.
struct OverloadSet {
    std::string_view name;
    std::vector<Function*> functions;
    std::optional<TemplateArguments> arguments = {};
    Expr* object = nullptr;
    bool is_qualified = false;
};

/// A value of a record or array type is a recipe that initialises the place it is given.
struct Expr {
    enum class Kind : std::uint8_t {
        Constant,  ///< `number` is the bits.
        Variable,
        Global,  ///< The module's global `number`.
        Function,
        Overloads,   ///< Never reaches the emitter, and nor do the next two.
        List,        ///< In braces.
        Designated,  ///< `.name = value` in a list; the name is in `overloads`.
        Bound,       ///< Stands for what an enclosing node has evaluated.
        Let,         ///< Binds the first operand to the second, and gives the third.
        Load,
        AddressOf,    ///< With `number` 1, a reference binds to it, which can prolong its life.
        Dereference,  ///< With `number` 1, through the read-only path.
        Member,       ///< `number` bytes into the operand.
        Operation,
        Convert,  ///< With `number` 1, it is that of an initialiser or an argument, with no cast.
        And,
        Or,
        Conditional,
        Comma,
        Assign,
        Call,  ///< Evaluates its first `number` operands in order, or with 0 all of them backward.
        Temporary,  ///< Of the first operand. The third, if any, destroys the second.
        Build,      ///< Binds the first operand to the destination, and runs the others.
        Zero,
        BitCopy,
        Loop,     ///< Runs the third operand with the first counting up to the second.
        Varargs,  ///< The address of its operands, packed for a function that takes "...".
    };
    enum class Category : std::uint8_t { Value, Lvalue, Expiring };

    Kind kind = Kind::Constant;
    TypeRef type = nullptr;  ///< Never a reference.
    Position where = {};
    Exprs operands = {};
    Category category = Category::Value;
    std::uint64_t number = 0;
    ir::Op op = ir::Op::Add;
    cuda::Variable* variable = nullptr;
    cuda::Function* function = nullptr;
    const Field* field = nullptr;
    OverloadSet* overloads = nullptr;
    TypeRef declared = nullptr;  ///< Of the variable or field that it names.
    bool has_cleanup = false;    ///< Somewhere within, as is the next.
    bool has_effect = false;
    bool is_extended = false;  ///< A Temporary that lives as long as a variable.
    std::uint16_t depth = 0;

    bool is(Kind wanted) const { return kind == wanted; }
    bool has_address() const { return category != Category::Value; }
    bool is_lvalue() const { return category == Category::Lvalue; }
};

}  // namespace warpscope::cuda
