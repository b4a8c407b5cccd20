// Declaring a function, and finding its body.
#include <algorithm>

#include "cuda/front/parser.h"
#include "cuda/front/semantics.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

Scope* home_of(Unit& unit, const Specifiers& specifiers, const Declarator& declarator) {
    if (declarator.name.qualifier != nullptr) {
        return declarator.name.qualifier;
    }
    Scope* scope = unit.scope->outside_templates();
    return specifiers.is_friend || scope->kind == Scope::Kind::Block ? scope->enclosing_namespace()
                                                                     : scope;
}

Function* find_earlier(const Symbol& symbol, const Scope* home, const Declarator& declarator,
                       const Template* generic, bool has_body) {
    for (Function* earlier : symbol.functions) {
        const TypeRef type = earlier->type;
        if (earlier->home != home || type->parameters != declarator.type->parameters ||
            earlier->is_const != declarator.is_const ||
            earlier->ref_qualifier != declarator.ref_qualifier ||
            (earlier->generic == nullptr) != (generic == nullptr)) {
            continue;
        }
        if (generic == nullptr && earlier->name != kConversion) {
            return earlier;
        }
        // Templates that differ only in what is opaque here are different templates.
        const bool same_template = generic == nullptr || (earlier->generic->parameters.size() ==
                                                              generic->parameters.size() &&
                                                          !(has_body && earlier->body != 0));
        if (type == declarator.type && same_template) {
            return earlier;
        }
    }
    return nullptr;
}

Function* find_instance(Unit& unit, const Declarator& declarator, Scope* home) {
    for (Function* candidate : lookup_in(unit, home, declarator.name.text).functions) {
        Function* instance =
            candidate->generic == nullptr
                ? nullptr
                : deduce_from_type(unit, *candidate,
                                   declarator.name.arguments.value_or(TemplateArguments()),
                                   declarator.type);
        if (instance != nullptr && instance->type->parameters == declarator.type->parameters) {
            return instance;
        }
    }
    return nullptr;
}

/// A class's operator new or delete is static, whether it says so or not.
void note_allocator(const Unit& unit, Function& function, const Scope& home) {
    function.specifiers.is_static = home.record != nullptr;
    const std::vector<TypeRef>& types = function.type->parameters;
    const bool is_usual = types.size() == 1 || (types.size() == 2 && types[0]->is_pointer() &&
                                                types[1] == unit.size_type());
    if (&home == unit.global && is_usual) {
        fail_unsupported(function.where, "replacing the global " + quote(function.name));
    }
}

Function* add_function(Unit& unit, Scope* home, const Specifiers& specifiers,
                       const Declarator& declarator, Template* generic) {
    if (declarator.name.qualifier != nullptr) {
        fail(declarator.name.where, "this matches no declaration in " + quote(home->name));
    }
    if (home->record == nullptr && specifiers.type == nullptr) {
        fail(declarator.name.where, "this function needs a return type");
    }
    Function& function = unit.functions.emplace_back();
    function.name = declarator.name.text;
    function.where = declarator.name.where;
    function.type = declarator.type;
    function.specifiers = specifiers;
    if (function.name.starts_with("operator ")) {
        note_allocator(unit, function, *home);
    }
    function.is_noexcept = declarator.is_noexcept;
    function.parameters = declarator.parameters;
    function.home = home;
    function.scope = declarator.scope;
    function.declared_at = unit.cursor.at;
    function.is_const = declarator.is_const;
    function.ref_qualifier = declarator.ref_qualifier;
    function.has_c_linkage =
        specifiers.c_linkage || unit.c_linkage || (unit.is_c && home == unit.global);
    function.generic = generic;
    // A function that was declared through a typedef has no parameters of its own.
    for (std::size_t i = function.parameters.size(); i < function.type->parameters.size(); ++i) {
        function.parameters.push_back({"", function.where, function.type->parameters[i]});
    }
    function.parameters.resize(function.type->parameters.size());
    return declare(unit, home, function.name).functions.emplace_back(&function);
}

void skip_body(Cursor& cursor) {
    for (bool more = cursor.accept(":"); more; more = cursor.accept(",")) {
        while (!cursor.is("(") && !cursor.is("{")) {
            cursor.skip();
        }
        cursor.skip();
        cursor.accept("...");
    }
    if (!cursor.is("{")) {
        cursor.fail_expecting("the function's body");
    }
    cursor.skip();
}

/// "= default", "= delete" or "= 0".
void parse_special_definition(Unit& unit, Function& function) {
    Cursor& cursor = unit.cursor;
    function.is_deleted = cursor.accept("delete");
    function.is_pure = cursor.accept("0");
    if (function.is_deleted || function.is_pure) {
        return;
    }
    if (function.owner() == nullptr ||
        (!function.name.starts_with('(') && function.name != "operator=")) {
        cursor.fail_expecting("'delete'");
    }
    cursor.expect("default");
    const bool is_needed = function.name == kConstructor
                               ? function.parameters.empty()
                               : function.name == kDestructor && function.specifiers.is_virtual;
    const bool moves = !function.parameters.empty() &&
                       function.type->parameters[0]->is(Type::Kind::RvalueReference);
    function.implicit = function.parameters.empty()
                            ? Function::Implicit::Default
                            : (moves ? Function::Implicit::Move : Function::Implicit::Copy);
    function.specifiers.host = function.specifiers.device = function.specifiers.is_constexpr = true;
    Record& record = *function.owner();
    function.is_exported = record.is_complete;
    if (is_needed || record.is_complete) {
        return;
    }
    std::erase(function.home->symbols[function.name].functions, &function);
    if (moves) {
        record.defaulted_moves.insert(function.name);
    } else {
        record.has_defaulted_copy = true;
    }
}

/// What one more declaration says of where a function is seen, and of who defines it.
void note_form(Unit& unit, Function& function, FunctionForm form, bool has_body) {
    declare(unit, function.home, function.name);
    function.visible_from = std::min(function.visible_from, point_of_declaration(unit));
    if (has_body && unit.scope->outside_templates()->record != nullptr) {
        function.specifiers.is_inline = true;
    }
    if (form == FunctionForm::Specialisation && !std::exchange(function.is_specialised, true) &&
        !function.is_started) {
        function.body = 0;
    }
    if (form == FunctionForm::Instantiation || (form == FunctionForm::Specialisation && has_body)) {
        function.is_exported = true;
    }
    if (form == FunctionForm::Instantiation && function.specifiers.kernel) {
        require(unit, function, unit.cursor.where());
    }
}

/// What a source file defines is checked even if unused. Its headers' functions wait for a caller.
void compile_if_due(Unit& unit, Function& function) {
    const bool is_main = function.name == "main" && function.home == unit.global;
    if (function.scope->is_in_template() ||
        (function.where.file != unit.file && !function.specifiers.kernel && !is_main)) {
        return;
    }
    require(unit, function, function.where);
    if (is_main) {
        unit.module.main = function.index;
    }
    if (unit.scope->kind == Scope::Kind::Namespace) {
        define(unit, function);
    }
}

}  // namespace

void redeclare(Function& function, const Specifiers& specifiers, const Declarator& declarator,
               bool is_definition) {
    Specifiers& own = function.specifiers;
    for (bool Specifiers::*flag :
         {&Specifiers::host, &Specifiers::device, &Specifiers::kernel, &Specifiers::never_inline,
          &Specifiers::is_inline, &Specifiers::is_constexpr}) {
        own.*flag = own.*flag || specifiers.*flag;
    }
    own.before_main = std::max(own.before_main, specifiers.before_main);
    own.after_main = std::max(own.after_main, specifiers.after_main);
    own.bounds.merge(specifiers.bounds);
    for (std::size_t i = 0; i < std::min(function.parameters.size(), declarator.parameters.size());
         ++i) {
        const TokenIndex default_argument = std::max(function.parameters[i].default_argument,
                                                     declarator.parameters[i].default_argument);
        if (is_definition) {
            function.parameters[i] = declarator.parameters[i];
        }
        function.parameters[i].default_argument = default_argument;
    }
    if (is_definition) {
        function.scope = declarator.scope;
        function.where = declarator.name.where;
    }
}

bool declare_function(Unit& unit, const Specifiers& specifiers, const Declarator& declarator,
                      FunctionForm form, Template* generic) {
    Cursor& cursor = unit.cursor;
    const Name& name = declarator.name;
    const bool has_body = cursor.is("{") || cursor.is(":");
    if (has_body && unit.scope->kind == Scope::Kind::Block) {
        fail(name.where, "a function cannot be defined inside another; is a '}' missing above?");
    }
    if (specifiers.kernel && !declarator.type->base->is_void() &&
        !declarator.type->base->is_dependent()) {
        fail(name.where, "a kernel must return void");
    }
    if (specifiers.is_friend && !has_body && (name.arguments || name.qualifier != nullptr)) {
        return false;
    }
    Scope* home = home_of(unit, specifiers, declarator);
    Function* function =
        form != FunctionForm::Plain ? find_instance(unit, declarator, home) : nullptr;
    if (function == nullptr) {
        function = find_earlier(home->symbols[name.text], home, declarator, generic, has_body);
    }
    if (function == nullptr && form != FunctionForm::Plain) {
        fail(name.where, "this matches no template called " + quote(name.text));
    }
    if (function == nullptr) {
        function = add_function(unit, home, specifiers, declarator, generic);
    }

    note_form(unit, *function, form, has_body);
    const bool is_specialised = unit.scope->kind == Scope::Kind::Template && generic == nullptr &&
                                (function->body != 0 || function->is_specialised);
    if (has_body && function->body != 0 && !is_specialised && form == FunctionForm::Plain) {
        fail(name.where, quote(name.text) + " is defined twice");
    }
    if (function->type->base != declarator.type->base && !function->is_started &&
        function->origin == nullptr) {
        fail(name.where, quote(name.text) + " was declared earlier with another return type");
    }
    if (!is_specialised) {
        redeclare(*function, specifiers, declarator, has_body);
    }
    if (cursor.accept("=")) {
        parse_special_definition(unit, *function);
    }
    if (!has_body) {
        return false;
    }
    if (!is_specialised) {
        function->body = cursor.at;
    }
    skip_body(cursor);
    if (generic == nullptr) {
        compile_if_due(unit, *function);
    } else if (Template* first = function->generic; first != generic) {
        for (std::size_t i = 0; i < first->parameters.size(); ++i) {
            first->parameters[i].name = generic->parameters[i].name;
        }
        first->declaration = generic->declaration;
        first->scope = generic->scope;
    }
    return true;
}

}  // namespace warpscope::cuda
