// What follows the specifiers: stars, a name, brackets and parameters.
#include "cuda/front/body.h"
#include "cuda/front/parser.h"
#include "cuda/front/semantics.h"
#include "cuda/limits.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

bool accept_restrict(Cursor& cursor) {
    return cursor.accept("__restrict__") || cursor.accept("__restrict");
}

void check_depth(Unit& unit, TypeRef type) {
    unsigned depth = 0;
    for (; type != nullptr; type = type->base) {
        ++depth;
    }
    if (depth > kMaxTemplateDepth) {
        unit.sources.stop(unit.cursor.where(), "a type nests more than 64 deep, the limit");
    }
}

void parse_length(Unit& unit, Type& array) {
    Cursor& cursor = unit.cursor;
    const TokenIndex first = cursor.at;
    if (unit.in_pattern && skip_clause(unit)) {
        array.parameters = {cursor.at == first + 1 ? lookup(unit, cursor.previous().text).type
                                                   : unit.type(Type::Kind::Opaque)};
        return;
    }
    cursor.at = first;
    Expr* length = parse_assignment(unit);
    if (unit.scope->kind == Scope::Kind::Block && unit.body != nullptr &&
        !evaluate_integer(unit, length)) {
        array.length = new_local(unit, "", unit.size_type());
        initialise_local(unit, array.length, convert(unit, length, unit.size_type()),
                         length->where);
        return;
    }
    const std::int64_t count = require_integer(unit, length, "an array's length");
    if (count < 0) {
        fail(length->where, "an array's length cannot be negative");
    }
    array.count = static_cast<std::uint64_t>(count);
}

Parameter parse_parameter(Unit& unit) {
    Cursor& cursor = unit.cursor;
    Parameter parameter = {.where = cursor.where()};
    Specifiers specifiers = parse_specifiers(unit);
    if (specifiers.type == nullptr) {
        cursor.fail_expecting("a parameter's type");
    }
    if (specifiers.type->is(Type::Kind::Auto)) {
        fail(parameter.where, "in C++17, only a lambda's parameter can be 'auto'");
    }
    // The outer length of an array parameter means nothing, and may name another parameter.
    const bool is_array = cursor.is_identifier() && cursor.is("[", 1);
    Declarator declarator;
    if (is_array) {
        declarator.name.text = cursor.take().text;
        cursor.skip();
        declarator.type = unit.types.pointer_to(parse_array_suffix(unit, specifiers.type));
    } else {
        declarator = parse_declarator(unit, specifiers, true);
    }
    const TypeRef type = declarator.type;
    parameter.name = declarator.name.text;
    parameter.type = type->is_array() || type->is_function() ? unit.types.decayed(type) : type;
    parameter.is_restrict = declarator.is_restrict;
    parameter.is_grid_constant = specifiers.grid_constant;
    if (cursor.accept("=")) {
        parameter.default_argument = cursor.at;
        skip_clause(unit);
    }
    return parameter;
}

/// One parameter, or those that a pack gives. Each of those gets a name of its own, and the pack's
/// goes in a new scope of the declarator.
void parse_parameter_item(Unit& unit, std::vector<Parameter>& parameters, Declarator& declarator) {
    const std::size_t first = parameters.size();
    const bool is_expanded = for_each_element_of(unit, [&](bool is_open) {
        Parameter& parameter = parameters.emplace_back(parse_parameter(unit));
        if (parameter.type->is_void()) {
            fail(parameter.where, "a parameter cannot have the type 'void'");
        }
        if (is_open) {
            parameter.type =
                unit.types.get({Type::Kind::Expansion, unit.types.plain(parameter.type)});
        }
    });
    const Token& name = unit.cursor.previous();
    if (!is_expanded || !name.is_name()) {
        return;
    }
    std::vector<Symbol>& elements = unit.pack_elements.emplace_back();
    for (Parameter& parameter : std::span(parameters).subspan(first)) {
        parameter.name =
            unit.sources.keep(std::string(name.text) + "#" + std::to_string(elements.size()));
        elements.push_back({.alias = parameter.name});
    }
    declarator.scope = unit.new_scope(Scope::Kind::Template, declarator.scope);
    declarator.scope->symbols[name.text] = {.pack = &elements, .alias = name.text};
}

TypeRef parse_trailing_result(Unit& unit, const std::vector<Parameter>& parameters, Scope* outer) {
    const Restore scope(unit.scope, unit.new_scope(Scope::Kind::Template, outer));
    for (const Parameter& parameter : parameters) {
        unit.scope->symbols[parameter.name].variable =
            &unit.variables.emplace_back(Variable{parameter.name, parameter.type});
    }
    return parse_type(unit);
}

/// Where a member that is defined outside its class looks up names.
Scope* scope_within(Unit& unit, Scope* qualifier) {
    Scope* scope = qualifier;
    for (const Scope* outer = unit.scope; outer->kind == Scope::Kind::Template;
         outer = outer->parent) {
        scope = unit.new_scope(Scope::Kind::Template, scope);
        scope->symbols = outer->symbols;
    }
    return scope;
}

/// At "(": as opposed to a constructor's arguments.
bool starts_parameters(Unit& unit, const Declarator& declarator, TypeRef type) {
    if (type->is_void() || declarator.name.text.empty() ||
        declarator.name.text.starts_with("operator") ||
        (unit.scope->kind == Scope::Kind::Record && declarator.name.qualifier == nullptr)) {
        return true;
    }
    const Restore saved(unit.cursor);
    unit.cursor.take();
    return unit.cursor.is(")") || unit.cursor.is("...") || item_starts_type(unit);
}

void parse_declarator_name(Unit& unit, Declarator& declarator, bool has_type) {
    Cursor& cursor = unit.cursor;
    const Record* record = unit.scope->outside_templates()->record;
    if (cursor.is_identifier() && !cursor.is("::", 1) && !cursor.is("<", 1)) {
        declarator.name = {cursor.peek().text, cursor.where()};
        cursor.take();
    } else {
        declarator.name = parse_name(unit);
    }
    if (!has_type && record != nullptr && declarator.name.text == record->name) {
        declarator.name = {kConstructor, declarator.name.where};
    }
    if (declarator.name.qualifier != nullptr) {
        declarator.scope = scope_within(unit, declarator.name.qualifier);
    }
}

TypeRef parse_suffixes(Unit& unit, TypeRef type, Declarator& declarator, Specifiers& specifiers,
                       bool is_inner) {
    while (parse_attribute(unit, specifiers)) {
    }
    if (unit.cursor.is("(") && (is_inner || starts_parameters(unit, declarator, type))) {
        return parse_function_suffix(unit, type, declarator, specifiers);
    }
    return parse_array_suffix(unit, type);
}

void parse_declarator_into(Unit& unit, TypeRef type, Declarator& declarator,
                           Specifiers& specifiers) {
    const Nested nested(unit);
    Cursor& cursor = unit.cursor;
    type = parse_pointers(unit, type, declarator.is_restrict);
    while (parse_attribute(unit, specifiers)) {
    }
    const bool names_inside = cursor.is_identifier(1) && cursor.is(")", 2) &&
                              lookup(unit, cursor.peek(1).text).type == nullptr;
    if (cursor.is("(") && (cursor.is("*", 1) || cursor.is("&", 1) || names_inside)) {
        const TokenIndex inner = cursor.at + 1;
        cursor.skip();
        type = parse_suffixes(unit, type, declarator, specifiers, true);
        const TokenIndex end = std::exchange(cursor.at, inner);
        parse_declarator_into(unit, type, declarator, specifiers);
        cursor.expect(")");
        cursor.at = end;
        return;
    }
    declarator.is_pack = declarator.may_be_pack && cursor.accept("...");
    declarator.name.where = cursor.where();
    if (cursor.is_identifier() || cursor.is("::") || cursor.is("operator") || cursor.is("~")) {
        parse_declarator_name(unit, declarator, specifiers.type != nullptr);
    }
    declarator.type = type;
    if (declarator.name.dependent_qualifier != nullptr) {
        return;
    }
    const Restore scope(unit.scope, declarator.scope);
    declarator.type = parse_suffixes(
        unit, declarator.name.conversion != nullptr ? declarator.name.conversion : type, declarator,
        specifiers, specifiers.type == nullptr);
}

}  // namespace

TypeRef parse_pointers(Unit& unit, TypeRef type, bool& is_restrict) {
    Cursor& cursor = unit.cursor;
    if (type == nullptr) {
        cursor.fail_expecting("a type");
    }
    for (;; check_depth(unit, type)) {
        if (cursor.is("*") && type->is_reference()) {
            fail(cursor.where(), "there are no pointers to references");
        }
        if (cursor.accept("*")) {
            type = unit.types.pointer_to(type);
            is_restrict = false;
        } else if (cursor.is("&") || cursor.is("&&")) {
            if (type->is_void()) {
                fail(cursor.where(), "there are no references to void");
            }
            type = unit.types.reference_to(type, cursor.take().is("&&"));
        } else if (cursor.is("const") || cursor.is("volatile")) {
            const bool is_const = cursor.take().is("const");
            type = unit.types.qualified(type, is_const, !is_const);
        } else if (accept_restrict(cursor)) {
            is_restrict = true;
        } else {
            return type;
        }
    }
}

TypeRef parse_array_suffix(Unit& unit, TypeRef element) {
    Cursor& cursor = unit.cursor;
    const Position where = cursor.where();
    if (!cursor.accept("[")) {
        return element;
    }
    const Nested nested(unit);
    const Restore inside(cursor.in_template_arguments, false);
    Type array = {Type::Kind::Array};
    if (!cursor.is("]")) {
        parse_length(unit, array);
    }
    cursor.expect("]");
    array.base = parse_array_suffix(unit, element);
    check_depth(unit, array.base);
    if (array.base->is_reference() || array.base->is_function() ||
        array.base->is(Type::Kind::Auto)) {
        fail(where, "there are no arrays of " + quoted(array.base));
    }
    if (!array.base->is_dependent()) {
        require_complete(unit, array.base, where);
    }
    if (!array.base->is_dependent() &&
        array.count > kMaxObjectBytes / std::max<std::uint64_t>(size_of(array.base), 1)) {
        fail(where, "an array must be smaller than 2 GiB");
    }
    return unit.types.get(std::move(array));
}

TypeRef parse_function_suffix(Unit& unit, TypeRef result, Declarator& declarator,
                              Specifiers& specifiers) {
    Cursor& cursor = unit.cursor;
    const Restore inside(cursor.in_template_arguments, false);
    Type type = {Type::Kind::Function, result};
    std::vector<Parameter> parameters;
    cursor.expect("(");
    if (cursor.is("void") && cursor.is(")", 1)) {
        cursor.take();
    }
    for (bool more = !cursor.is(")"); more; more = !type.variadic && cursor.accept(",")) {
        type.variadic = cursor.accept("...");
        if (type.variadic) {
            continue;
        }
        // A length there would need code before the function has any.
        const Restore body(unit.body, nullptr);
        parse_parameter_item(unit, parameters, declarator);
    }
    for (const Parameter& parameter : parameters) {
        type.parameters.push_back(unit.types.plain(parameter.type));
    }
    cursor.expect(")");
    for (;;) {
        if (cursor.accept("const")) {
            declarator.is_const = true;
        } else if (cursor.accept("->")) {
            type.base = parse_trailing_result(unit, parameters, declarator.scope);
        } else if (cursor.accept("noexcept") || cursor.accept("throw")) {
            declarator.is_noexcept = !cursor.is("(") || !cursor.is("false", 1);
            cursor.is("(") ? cursor.skip() : void();
        } else if (cursor.accept("__device__") || cursor.accept("__host__")) {
            (cursor.previous().is("__host__") ? specifiers.host : specifiers.device) = true;
        } else if (cursor.accept("constexpr")) {
            specifiers.is_constexpr = true;
        } else if (cursor.accept("mutable")) {
            specifiers.is_mutable = true;
        } else if (cursor.is("&") || cursor.is("&&")) {
            declarator.ref_qualifier =
                cursor.take().is("&") ? RefQualifier::Lvalue : RefQualifier::Rvalue;
        } else if (!cursor.accept("override") && !cursor.accept("final") &&
                   !cursor.accept("volatile") && !parse_attribute(unit, specifiers)) {
            break;
        }
    }
    if (type.base->is_array() || type.base->is_function()) {
        fail(cursor.where(), "a function cannot return " + quoted(type.base));
    }
    declarator.parameters = std::move(parameters);
    return unit.types.get(std::move(type));
}

Declarator parse_declarator(Unit& unit, Specifiers& specifiers, bool may_be_pack) {
    Declarator declarator = {.scope = unit.scope, .may_be_pack = may_be_pack};
    parse_declarator_into(
        unit, specifiers.type != nullptr ? specifiers.type : unit.type(Type::Kind::Void),
        declarator, specifiers);
    while (parse_attribute(unit, specifiers)) {
    }
    return declarator;
}

TypeRef parse_type(Unit& unit) {
    Specifiers specifiers = parse_specifiers(unit);
    if (specifiers.type == nullptr) {
        unit.cursor.fail_expecting("a type");
    }
    const Declarator declarator = parse_declarator(unit, specifiers);
    if (!declarator.name.text.empty()) {
        fail(declarator.name.where,
             "expected the end of the type before " + quote(declarator.name.text));
    }
    return declarator.type;
}

}  // namespace warpscope::cuda
