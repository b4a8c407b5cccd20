// From a function's declaration and tokens to its code.
#include "cuda/front/body.h"
#include "cuda/front/parser.h"
#include "cuda/front/semantics.h"
#include "cuda/limits.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

/// Parameters come in the order: `this`, those declared, the address of "...", the result's place.
ir::Value add_parameter(ir::Function& code, std::string_view name, TypeRef type,
                        bool is_restrict = false) {
    code.parameters.push_back({std::string(name), spelling(type), ir_kind(type),
                               static_cast<std::uint32_t>(size_of(type)), align_of(type),
                               type->is_signed(), type->is_record(), is_restrict});
    if (code.is_kernel) {
        code.parameters.back().pointers = pointers_in(type);
    }
    return code.leaf(ir::Op::Parameter, ir_kind(type), code.parameters.size() - 1);
}

Variable* receive(Unit& unit, const Parameter& parameter) {
    Emitter& emitter = unit.body->emitter;
    const TypeRef type = parameter.type;
    require_complete(unit, type, parameter.where);
    if (parameter.is_grid_constant && !type->is_const) {
        fail(parameter.where, "a __grid_constant__ parameter must be const");
    }
    const ir::Value passed =
        add_parameter(emitter.code(), parameter.name, type, parameter.is_restrict);
    Variable* variable = new_local(unit, parameter.name, type);
    const Place own = {variable->address, 0, align_of(type)};
    if (!type->is_record()) {
        emitter.store(own, type, passed);
    } else if (emitter.code().is_kernel && !parameter.is_grid_constant) {
        emitter.copy(own, {passed, 0, align_of(type)}, type);
    } else {
        variable->address = passed;
    }
    return variable;
}

void receive_parameters(Unit& unit, Function& function) {
    Body& body = *unit.body;
    const auto receive_this = [&] {
        body.self = receive(unit, {"this", function.where,
                                   unit.types.pointer_to(unit.types.qualified(
                                       function.owner()->type, function.is_const))});
    };
    if (function.has_this()) {
        receive_this();
    }
    Variable* last = nullptr;
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        Parameter parameter = function.parameters[i];
        parameter.type =
            parameter.type->is_dependent() ? function.type->parameters[i] : parameter.type;
        last = receive(unit, parameter);
    }
    if (function.type->variadic) {
        body.varargs = receive(unit, {"(arguments)", function.where,
                                      unit.types.pointer_to(unit.type(Type::Kind::Char))});
    }
    if (function.name == kConstructor) {
        receive_this();
    }
    if (body.self != nullptr) {
        emit_member_prologue(unit, function,
                             function.implicit > Function::Implicit::Default ? last : nullptr);
    }
}

void set_result(Unit& unit, Function& function, TypeRef result) {
    Type type = *function.type;
    type.base = result;
    function.type = unit.types.get(std::move(type));
}

void finish(Unit& unit, Function& function) {
    Emitter& emitter = unit.body->emitter;
    ir::Function& code = emitter.code();
    for (const auto& [name, label] : unit.body->labels) {
        if (!label.earlier_gotos.empty()) {
            fail(label.earlier_gotos[0].where, "there is no label " + quote(name));
        }
    }
    if (function.type->base->is_dependent()) {
        set_result(unit, function, unit.type(Type::Kind::Void));
    }
    const TypeRef result = function.type->base;
    code.result = result->is_record() ? ir::Kind::Void : ir_kind(result);
    if (result->is_record()) {
        add_parameter(code, "", unit.types.pointer_to(result));
    }
    emitter.pop_cleanups(0);
    ir::Instruction end = {ir::Op::Return};
    if (code.result != ir::Kind::Void) {
        end.arguments = {code.constant(code.result, 0)};
    }
    emitter.terminate(std::move(end));
}

/// A program may declare a library function for itself, as C programs often do.
void adopt_library_definition(Unit& unit, Function& function) {
    for (const Function* known : lookup_in(unit, unit.library, function.name).functions) {
        if (function.home == unit.global && known->type == function.type && known->body != 0) {
            function.body = known->body;
            function.scope = known->scope;
            function.parameters = known->parameters;
            function.where = known->where;
        }
    }
}

void describe(Unit& unit, const Function& function, ir::Function& code) {
    const Specifiers& specifiers = function.specifiers;
    const bool is_closure = function.owner() != nullptr && function.owner()->is_closure;
    code.where = function.where;
    code.is_library = unit.is_library(function.where);
    code.is_kernel = specifiers.kernel;
    code.is_constexpr = specifiers.is_constexpr || is_closure;
    code.on_host = specifiers.host || !specifiers.device;
    code.on_device =
        specifiers.device || code.is_constexpr || (code.is_library && !specifiers.host);
    code.never_inline = specifiers.never_inline;
    code.bounds = specifiers.bounds;
}

/// Returning a local moves it.
Expr* movable(Unit& unit, Expr* value) {
    const bool is_local = value->is(Expr::Kind::Variable) && value->variable->global == ir::kNone &&
                          value->type->is_record();
    return is_local ? expiring(unit, value) : value;
}

/// Passes a lambda's or a local class's head and body, whose returns are their own.
bool skip_inner_function(Cursor& cursor) {
    const Token& before = cursor.previous();
    const bool is_lambda = cursor.is("[") && !cursor.is("[", 1) && !before.is("[") &&
                           before.kind == Token::Kind::Symbol && !before.is(")") && !before.is("]");
    if (!is_lambda && !cursor.is("struct") && !cursor.is("class")) {
        return false;
    }
    while (!cursor.is("{") && !cursor.is(";") && !cursor.is(")") && !cursor.at_end()) {
        cursor.skip();
    }
    if (cursor.is("{")) {
        cursor.skip();
    }
    return true;
}

/// The result for a return that names some other variable than the one made in its place.
Expr* displace_named_result(Unit& unit, TypeRef type, Expr* value) {
    Expr* cleanup = destruction(unit, variable_expr(unit, unit.body->returned, value->where));
    return let(unit, value, [&](Expr* made) {
        Expr* moved = initialiser_from(unit, type, made);
        return cleanup == nullptr ? moved : sequence(unit, cleanup, moved);
    });
}

}  // namespace

// As g++ 12 decides it. Only a class with its own copying or destructor can tell the difference.
bool is_named_result(Unit& unit, std::string_view name, TypeRef type) {
    const Function& function = unit.body->function;
    if (!type->is_record() || (type->record->trivial_copy && type->record->destructor == nullptr) ||
        unit.scope->parent != function.scope || unit.body->returned != nullptr ||
        (function.type->base->record != type->record &&
         !function.type->base->is(Type::Kind::Auto))) {
        return false;
    }
    Cursor cursor = unit.cursor;
    cursor.at = function.body;
    bool is_returned = false;
    for (int depth = 0; !cursor.at_end() && (depth > 0 || cursor.at < unit.cursor.at);) {
        if (skip_inner_function(cursor)) {
            continue;
        }
        depth += (cursor.is("{") ? 1 : 0) - (cursor.is("}") ? 1 : 0);
        if (!cursor.take().is("return")) {
            continue;
        }
        const std::size_t brackets = cursor.is("(") ? 1 : 0;
        if (cursor.at < unit.cursor.at || !cursor.is(name, brackets) ||
            !cursor.is(";", 2 * brackets + 1)) {
            return false;
        }
        is_returned = true;
    }
    return is_returned;
}

std::uint32_t require(Unit& unit, Function& function, Position where) {
    if (function.index != ir::kNone) {
        return function.index;
    }
    const Function* caller = unit.body == nullptr ? nullptr : &unit.body->function;
    const bool is_instance = function.origin != nullptr ||
                             (function.owner() != nullptr && function.owner()->in_template);
    function.needed_at = unit.is_library(where) && caller != nullptr ? caller->needed_at : where;
    function.depth = caller != nullptr && is_instance ? caller->depth + 1 : 0;
    if (function.depth > kMaxNesting) {
        unit.sources.stop(
            function.needed_at,
            "function templates instantiate one another more than 256 deep, the limit");
    }
    function.index = static_cast<std::uint32_t>(unit.module.functions.size());
    unit.needed[function.index] = &function;

    ir::Function& code = unit.module.functions.emplace_back();
    const std::string own = function.name.starts_with('(')
                                ? std::string(function.name.substr(1, function.name.size() - 2))
                                : std::string(function.name);
    code.source_name =
        (function.owner() != nullptr ? spelling(function.owner()->type) + "::" : "") + own;
    code.source_name += function.origin != nullptr ? "<" + spelling(function.arguments) + ">" : "";
    code.name =
        unique_symbol(unit, function.specifiers.kernel ? mangled_name(function) : own + "$");
    describe(unit, function, code);
    return function.index;
}

void define(Unit& unit, Function& function) {
    if (function.is_started) {
        return;
    }
    attach_body(unit, function);
    if (function.body == 0) {
        adopt_library_definition(unit, function);
    }
    ir::Function& code = unit.module.functions[function.index];
    describe(unit, function, code);
    if (function.body == 0 && function.implicit == Function::Implicit::No &&
        function.inherited == nullptr) {
        return;
    }
    function.is_started = true;

    const Nested nested(unit, 4);
    Body body(unit, function, code);
    body.around = function.owner() != nullptr && function.owner()->is_closure ? unit.body : nullptr;
    const Restore current(unit.body, &body);
    const Replay replay(unit, function.body, unit.new_scope(Scope::Kind::Block, function.scope));
    try {
        if (function.type->base->is_record()) {
            require_complete(unit, function.type->base, function.where);
        }
        receive_parameters(unit, function);
        if (function.body != 0 &&
            (unit.program.device_code || code.is_constexpr || (code.on_host && !code.is_kernel))) {
            parse_block(unit);
        }
        finish(unit, function);
    } catch (const Failure& failure) {
        unit.report(failure, function.where);
    }
    if (body.has_errors) {
        code.blocks.clear();  // So that no constant expression runs it.
    }
}

Function* without_object(Unit& unit, Function& call) {
    const std::uint32_t callee = require(unit, call, call.where);
    define(unit, call);
    Function& plain = unit.functions.emplace_back();
    plain.type = call.type;
    plain.index = static_cast<std::uint32_t>(unit.module.functions.size());
    ir::Function& code = unit.module.functions.emplace_back();
    const ir::Function& target = unit.module.functions[callee];
    describe(unit, call, code);
    code.name = unique_symbol(unit, "lambda$");
    code.source_name = target.source_name;
    code.result = target.result;
    Emitter emitter(unit, code);
    ir::Instruction passed = {ir::Op::Call, code.result};
    passed.arguments = {code.leaf(ir::Op::FunctionAddress, ir::Kind::Ptr, callee),
                        code.constant(ir::Kind::Ptr, 0)};
    for (std::size_t i = 1; i < target.parameters.size(); ++i) {
        const ir::Kind kind = code.parameters.emplace_back(target.parameters[i]).kind;
        passed.arguments.push_back(code.leaf(ir::Op::Parameter, kind, i - 1));
    }
    ir::Instruction end = {ir::Op::Return, ir::Kind::Void, {emitter.emit(std::move(passed))}};
    end.arguments.resize(code.result == ir::Kind::Void ? 0 : 1);
    emitter.terminate(std::move(end));
    return &plain;
}

void emit_return(Unit& unit, Expr* value, Position where) {
    Function& function = unit.body->function;
    Emitter& emitter = unit.body->emitter;
    if (function.type->base->is_dependent()) {
        set_result(unit, function,
                   value == nullptr || (value->type->is_void() && !value->is(Expr::Kind::Overloads))
                       ? unit.type(Type::Kind::Void)
                       : deduce_auto(unit, function.type->base, value));
    }
    const TypeRef type = function.type->base;
    if (value == nullptr && !type->is_void()) {
        fail(where, quote(function.name) + " must return a value of type " + quoted(type));
    }
    if (value != nullptr && type->is_void() && !value->type->is_void()) {
        fail(value->where, quote(function.name) + " returns nothing");
    }
    const std::size_t kept = emitter.cleanups();
    ir::Instruction result = {ir::Op::Return};
    if (type->is_record()) {
        const ir::Value place =
            emitter.code().leaf(ir::Op::Parameter, ir::Kind::Ptr, emitter.code().parameters.size());
        const Variable* returned = unit.body->returned;
        if (returned == nullptr || value->variable != returned) {
            Expr* made = initialiser_from(unit, type, movable(unit, value));
            emitter.initialise(
                {place, 0, align_of(type)},
                returned == nullptr ? made : displace_named_result(unit, type, made));
        }
    } else if (!type->is_void()) {
        result.arguments = {emitter.scalar(initialiser_from(unit, type, value))};
    } else if (value != nullptr) {
        emitter.discard(value);
    }
    emitter.pop_cleanups(kept);
    emitter.run_cleanups(0);
    emitter.where = where;
    emitter.terminate(std::move(result));
}

}  // namespace warpscope::cuda
