#include "python/native/layouts.h"

#include <nlohmann/json.hpp>

#include "cuda/front/unit.h"
#include "cuda/launch/exact_values.h"
#include "cuda/launch/launch.h"

namespace warpscope::python {
namespace {

using cuda::TypeRef;

bool has_plain_fields(const cuda::Record& record) {
    return !record.is_union && record.virtuals.empty() &&
           std::ranges::all_of(record.fields, [](const auto& field) { return field.bits == 0; });
}

/// `pointers` is how many more may be followed, since a struct may point to its own kind.
Json layout_of(TypeRef type, unsigned pointers) {
    Json layout = {{"spelling", cuda::spelling(type)}};
    const bool is_unsized =
        type->is_record() ? !type->record->is_complete : type->is_array() && type->count == 0;
    if (is_unsized || !(type->is_arithmetic() || type->is_pointer() || type->is_compound())) {
        return layout;
    }
    layout["bytes"] = cuda::size_of(type);
    if (type->is_pointer()) {
        layout["points_to"] = pointers == 0 ? Json::object() : layout_of(type->base, pointers - 1);
    } else if (type->is_array()) {
        layout["count"] = type->count;
        layout["element"] = layout_of(type->base, pointers);
    } else if (type->is(cuda::Type::Kind::Bool) || type->is(cuda::Type::Kind::Char)) {
        layout["number"] = type->is(cuda::Type::Kind::Bool) ? "bool" : "char";
    } else if (type->is_arithmetic() || cuda::is_half(type)) {
        layout["number"] = cuda::element_of(type);
    } else if (has_plain_fields(*type->record)) {
        layout["fields"] = Json::array();
        for (const cuda::Field& field : type->record->fields) {
            layout["fields"].push_back({field.is_base ? "" : std::string(field.name), field.offset,
                                        layout_of(field.type, pointers)});
        }
    }
    return layout;
}

}  // namespace

Json layouts_of(cuda::Unit& unit) {
    Json all = {
        {"kernels", Json::object()}, {"variables", Json::object()}, {"templates", Json::array()}};
    for (const cuda::Launchable& kernel : cuda::launchable_kernels(unit)) {
        if (kernel.is_template) {
            all["templates"].push_back(kernel.label);
            continue;
        }
        const cuda::Function& function = *kernel.function;
        Json& list = all["kernels"][unit.module.functions[function.index].name] = Json::array();
        for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
            list.push_back({kernel.parameters[i], layout_of(function.type->parameters[i], 1)});
        }
    }
    for (const cuda::Variable& variable : unit.variables) {
        if (variable.global == cuda::ir::kNone) {
            continue;
        }
        const cuda::ir::Global& global = unit.module.globals[variable.global];
        if (global.space == cuda::ir::Space::Global || global.space == cuda::ir::Space::Constant) {
            all["variables"][global.name] = {std::string(variable.name),
                                             layout_of(variable.type, 0)};
        }
    }
    return all;
}

}  // namespace warpscope::python
