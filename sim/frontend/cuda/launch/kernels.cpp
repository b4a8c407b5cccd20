// Which kernels a file has, and making an instance of one that is a template.
#include "cuda/front/parser.h"
#include "cuda/front/semantics.h"
#include "cuda/launch/exact_values.h"
#include "cuda/launch/guesses.h"
#include "cuda/launch/launch.h"
#include "cuda/launch/parts.h"
#include "cuda/launch/typed_text.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

/// One such as `typename = enable_if_t<...>` is not the caller's to give.
bool has_row(const TemplateParameter& parameter) {
    return !parameter.name.empty() || parameter.default_argument == 0;
}

std::string row_name(const Template& generic, std::size_t index) {
    const std::string_view name = generic.parameters[index].name;
    return name.empty() ? "template argument " + std::to_string(index + 1) : std::string(name);
}

std::string template_label(const Function& generic) {
    std::string list;
    for (const TemplateParameter& parameter : generic.generic->parameters) {
        if (has_row(parameter)) {
            list += (list.empty() ? "" : ", ") +
                    std::string(parameter.name.empty() ? "..." : parameter.name);
        }
    }
    return std::string(generic.name) + "<" + list + ">";
}

std::string words_between(const Unit& unit, TokenIndex first, TokenIndex end) {
    std::string text;
    for (const Token& token : std::span(unit.tokens).subspan(first, end - first)) {
        text += (token.after_space && !text.empty() ? " " : "") + std::string(token.text);
    }
    return text;
}

std::string default_text(Unit& unit, const TemplateParameter& parameter, Scope* scope) {
    const Replay replay(unit, parameter.default_argument, scope);
    unit.cursor.in_template_arguments = true;
    skip_clause(unit);
    return words_between(unit, parameter.default_argument, unit.cursor.at);
}

/// In a pattern's scope it may depend on the earlier parameters.
TypeRef value_type_of(Unit& unit, const TemplateParameter& parameter, Scope* scope,
                      bool in_pattern) {
    const Replay replay(unit, parameter.value_type, scope);
    unit.in_pattern = in_pattern;
    unit.cursor.in_template_arguments = true;
    Specifiers specifiers = parse_specifiers(unit);
    return unit.types.decayed(parse_declarator(unit, specifiers).type);
}

LaunchRow template_row(Unit& unit, const Function& generic, std::size_t index,
                       const std::string& number_type) {
    const TemplateParameter& parameter = generic.generic->parameters[index];
    LaunchRow row = {LaunchRow::Kind::TemplateType, row_name(*generic.generic, index), "typename"};
    if (parameter.value_type == 0) {
        row.value = is_used_as_class(unit, generic, parameter.name) ? "" : number_type;
    } else {
        const TypeRef type = value_type_of(unit, parameter, generic.scope, true);
        row.kind = LaunchRow::Kind::TemplateValue;
        row.type = type->is_dependent() ? "auto" : spelling(type);
        if (type->is(Type::Kind::Enum)) {
            row.value = first_enumerator(type);
        } else if (type->is(Type::Kind::Bool)) {
            row.value = "true";
        } else if (!type->is_pointer()) {
            row.value = first_template_number(unit, generic, parameter.name);
        }
    }
    if (parameter.default_argument != 0) {
        row.value = default_text(unit, parameter, generic.scope);
    }
    return row;
}

/// Also binds the parameter in `scope`, for the arguments that follow.
TypeRef read_template_argument(Unit& unit, const TemplateParameter& parameter,
                               const std::string& text, Scope* scope) {
    const bool wants_value = parameter.value_type != 0;
    if (trim(text).empty()) {
        fail({}, wants_value ? "type the constant or the function that it stands for"
                             : "type the name of the type that it stands for");
    }
    const TokenIndex first = add_typed_text(unit, text);
    const TypeRef type = wants_value ? value_type_of(unit, parameter, scope, false) : nullptr;
    TypeRef argument = nullptr;
    if (wants_value && type->is_integer()) {
        Scope* own = typing_scope(unit, scope);
        show_enumerators(*own, type);
        argument = exact_template_value(unit, type, parse_typed_values(unit, first, own));
    } else {
        argument = parse_typed_argument(unit, first, scope);
    }
    if (argument->is_dependent() || argument->is(Type::Kind::Value) != wants_value) {
        fail({}, wants_value ? "it needs a constant, and not a type"
                             : "it needs a type, such as float");
    }
    Symbol& symbol = scope->symbols[parameter.name];
    if (!wants_value) {
        symbol.type = argument;
    } else if (argument->function == nullptr) {
        symbol.constant = constant(unit, argument->base, argument->count, {});
    }
    return argument;
}

}  // namespace

std::vector<Launchable> launchable_kernels(Unit& unit) {
    std::vector<Launchable> kernels;
    std::map<std::string, unsigned> uses;
    for (const auto& [index, function] : unit.needed) {
        if (const ir::Function& code = unit.module.functions[index];
            code.is_kernel && code.is_defined()) {
            kernels.push_back({code.source_name, function});
            ++uses[code.source_name];
        }
    }
    // Overloads have one name, so they go by their symbols.
    for (Launchable& kernel : kernels) {
        if (uses[kernel.label] > 1) {
            kernel.label = unit.module.functions[kernel.function->index].name;
        }
    }
    for (Function& function : unit.functions) {
        if (function.generic != nullptr && function.specifiers.kernel && function.body != 0) {
            const std::string label = template_label(function);
            const unsigned count = ++uses[label];
            kernels.push_back(
                {count == 1 ? label : label + " (" + std::to_string(count) + ")", &function, true});
        }
    }
    for (Launchable& kernel : kernels) {
        for (std::size_t i = 0; i < kernel.function->parameters.size(); ++i) {
            kernel.parameters.push_back(parameter_name(*kernel.function, i));
        }
    }
    return kernels;
}

std::vector<LaunchRow> template_rows(Unit& unit, const Function& generic,
                                     const std::string& number_type) {
    std::vector<LaunchRow> rows;
    for (std::size_t i = 0; i < generic.generic->parameters.size(); ++i) {
        if (has_row(generic.generic->parameters[i])) {
            within_field(unit, "Template argument " + quote(row_name(*generic.generic, i)),
                         [&] { rows.push_back(template_row(unit, generic, i, number_type)); });
        }
    }
    return rows;
}

Function& instantiate_kernel(Unit& unit, Function& generic, std::span<const LaunchRow> rows) {
    Scope* scope = typing_scope(unit, generic.generic->scope);
    TemplateArguments arguments;
    std::size_t next = 0;
    for (const TemplateParameter& parameter : generic.generic->parameters) {
        TypeRef& argument = arguments.emplace_back();
        if (has_row(parameter)) {
            const LaunchRow& row = rows[next++];
            within_field(unit, "Template argument " + quote(row.name), [&] {
                argument = read_template_argument(unit, parameter, row.value, scope);
            });
        }
    }
    Function* instance = instantiate_function(unit, generic, std::move(arguments));
    if (instance == nullptr) {
        unit.sources.stop(generic.where,
                          "this declaration does not allow these template arguments");
    }
    try {
        require(unit, *instance, generic.where);
        define(unit, *instance);
    } catch (const Failure& failure) {
        unit.report(failure, generic.where);
    }
    unit.sources.throw_if_failed();
    if (instance->body == 0) {
        unit.sources.stop(instance->where, "this specialisation is declared, and has no body");
    }
    return *instance;
}

}  // namespace warpscope::cuda
