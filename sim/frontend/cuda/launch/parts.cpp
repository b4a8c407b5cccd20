#include "cuda/launch/parts.h"

#include "cuda/front/semantics.h"
#include "cuda/launch/exact_values.h"
#include "cuda/launch/launch.h"
#include "cuda/launch/typed_text.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

constexpr std::size_t kMostRows = 256;
/// Of an object whose first value is spelled out. A larger one starts as zeros.
constexpr std::uint64_t kMostSpelledBytes = 256;

bool is_users_class(const Unit& unit, const Record& record) {
    for (const Scope* scope = record.scope; scope != nullptr; scope = scope->parent) {
        if (scope == unit.global) {
            return true;
        }
    }
    return false;
}

/// Whether braces could not give it every value: a pointer needs a buffer, and a constructor may
/// not be a constant.
bool needs_rows(const Unit& unit, TypeRef type) {
    type = type->innermost();
    if (!type->is_record() || type->record->is_union) {
        return type->is_pointer() || type->is_reference();
    }
    const Record& record = *type->record;
    return (!record.is_aggregate && is_users_class(unit, record)) ||
           std::ranges::any_of(record.fields,
                               [&](const Field& field) { return needs_rows(unit, field.type); });
}

class PartFinder {
public:
    explicit PartFinder(Unit& unit) : unit_(unit) {}

    void add(const ArgumentPart& part) {
        const TypeRef type = part.type;
        const Record* record = type->is_record() ? type->record : nullptr;
        if (type->is_reference() || (record != nullptr && !record->virtuals.empty())) {
            fail({}, quoted(type) + " holds an address on the host, which a kernel cannot use");
        }
        if (const TypeRef held = (type->is_pointer() ? type->base : type)->innermost();
            held->is_record() && held->record->name == "CUtensorMap_st") {
            fail({},
                 "a tensor map cannot be typed in. Make it in a main, or under [tensor_maps] in a "
                 "workload file");
        }
        if (record != nullptr && !record->is_union &&
            (is_users_class(unit_, *record) || needs_rows(unit_, type))) {
            for (const Field& field : record->fields) {
                add({member_name(part.name, field), field.type, part.parameter,
                     part.offset + field.offset, field.bits != 0 ? &field : nullptr});
            }
        } else if (type->is_array() && (type->count == 0 || needs_rows(unit_, type))) {
            for (std::uint64_t i = 0; i < type->count; ++i) {
                add({part.name + "[" + std::to_string(i) + "]", type->base, part.parameter,
                     part.offset + i * size_of(type->base)});
            }
        } else {
            keep(part);
        }
    }

    std::vector<ArgumentPart> parts;

private:
    static std::string member_name(const std::string& object, const Field& field) {
        const bool is_unnamed = field.is_base || field.name.empty();
        if (is_unnamed && field.type->record->is_union) {
            return object + ".(union)";
        }
        return is_unnamed ? object : object + "." + std::string(field.name);
    }

    void keep(ArgumentPart part) {
        if (parts.size() == kMostRows) {
            fail({}, "the arguments have more than 256 members, the limit");
        }
        if (part.is_buffer()) {
            complete(unit_, part.type->base->innermost());
        }
        // A member hides its namesake in a base, which came first.
        for (ArgumentPart& earlier : parts) {
            if (earlier.name == part.name) {
                earlier.name += " (" + std::to_string(&earlier - parts.data() + 1) + ")";
            }
        }
        parts.push_back(std::move(part));
    }

    Unit& unit_;
};

/// 64 suits the first block, and the buffers whether they are vectors or square matrices.
std::string first_value(const Unit& unit, TypeRef type, bool in_braces, unsigned bits = 0) {
    if (type->is(Type::Kind::Enum)) {
        return in_braces ? "{}" : first_enumerator(type);
    }
    if (type->is(Type::Kind::Bool)) {
        return "true";
    }
    if (type->is_integer()) {
        return bits == 0 || bits >= 8 ? "64" : "0";
    }
    if (type->is_real() || is_half(type)) {
        return "1";
    }
    if (!type->is_compound()) {
        return "nullptr";
    }
    if (type->is_record() && type->record->name == "dim3" && !is_users_class(unit, *type->record)) {
        return "{64, 64, 1}";
    }
    if (size_of(type) > kMostSpelledBytes || type->innermost()->is(Type::Kind::Char) ||
        (type->is_record() && !type->record->is_aggregate && !element_of(type).ends_with("f16"))) {
        return "{}";
    }
    std::string list;
    for (std::uint64_t i = 0; type->is_array() && i < type->count; ++i) {
        list += (i == 0 ? "" : ", ") + first_value(unit, type->base, true);
    }
    for (std::size_t i = 0; type->is_record() && i < type->record->fields.size(); ++i) {
        const Field& field = type->record->fields[i];
        if ((i == 0 || !type->record->is_union) && size_of(field.type) != 0) {
            list += (i == 0 ? "" : ", ") + first_value(unit, field.type, true, field.bits);
        }
    }
    return "{" + list + "}";
}

/// Counting would give a struct of mixed numbers integers' bits in its floats.
std::string first_contents(const Unit& unit, TypeRef element) {
    const TypeRef inner = element->innermost();
    const bool is_mixed = inner->is_record() && inner->record->is_complete &&
                          inner->record->is_aggregate && !inner->record->is_union &&
                          element_of(inner).empty() && !needs_rows(unit, inner);
    return is_mixed ? first_value(unit, element, true) : "iota";
}

}  // namespace

std::string parameter_name(const Function& kernel, std::size_t index) {
    const std::string_view name = kernel.parameters[index].name;
    return name.empty() ? "argument " + std::to_string(index + 1) : std::string(name);
}

std::vector<ArgumentPart> argument_parts(Unit& unit, const Function& kernel) {
    PartFinder finder(unit);
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const std::string name = parameter_name(kernel, i);
        const TypeRef written = kernel.parameters[i].type;
        within_field(unit, "Argument " + quote(name), [&] {
            finder.add({name, written->is_dependent() ? kernel.type->parameters[i] : written, i});
        });
    }
    return std::move(finder.parts);
}

std::string first_enumerator(TypeRef type) {
    std::optional<std::pair<std::uint64_t, std::string_view>> least;
    for (const auto& [name, symbol] : type->record->scope->symbols) {
        if (symbol.constant != nullptr) {
            const std::pair own = {symbol.constant->number, name};
            least = std::min(least.value_or(own), own);
        }
    }
    return least ? std::string(least->second) : "0";
}

std::vector<LaunchRow> argument_rows(Unit& unit, const Function& kernel) {
    using Kind = LaunchRow::Kind;
    std::vector<LaunchRow> rows;
    const std::vector<ArgumentPart> parts = argument_parts(unit, kernel);
    const auto is_input = [](const ArgumentPart& part) {
        return part.is_buffer() && part.type->base->is_const;
    };
    // Where the inputs are marked, the rest are sums, bins or results, which start from nothing.
    const bool marks_inputs = std::ranges::any_of(parts, is_input);
    for (const ArgumentPart& part : parts) {
        const TypeRef type = part.type;
        if (part.is_buffer()) {
            const std::string contents = first_contents(unit, type->base);
            rows.push_back(
                {Kind::Buffer, part.name, spelling(type), "4096",
                 marks_inputs && !is_input(part) && contents == "iota" ? "0" : contents});
        } else {
            const unsigned bits = part.bit_field == nullptr ? 0 : part.bit_field->bits;
            rows.push_back({type->is_compound() && !is_half(type) ? Kind::Braces : Kind::Number,
                            part.name, spelling(type), first_value(unit, type, false, bits)});
        }
    }
    return rows;
}

}  // namespace warpscope::cuda
