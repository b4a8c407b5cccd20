// Implicit conversions, and how overload resolution ranks them.
#include "cuda/front/semantics.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

using Kind = Expr::Kind;
using Rank = Match::Rank;

bool keeps_qualifiers(TypeRef from, TypeRef to) {
    from = from->innermost();
    to = to->innermost();
    return (to->is_const || !from->is_const) && (to->is_volatile || !from->is_volatile);
}

int qualifiers_of(TypeRef type) {
    return (type->innermost()->is_const ? 1 : 0) + (type->innermost()->is_volatile ? 1 : 0);
}

bool is_similar(Unit& unit, TypeRef from, TypeRef to) {
    if (from->is_pointer() && to->is_pointer()) {
        return keeps_qualifiers(from->base, to->base) && is_similar(unit, from->base, to->base);
    }
    return unit.types.plain(from) == unit.types.plain(to);
}

int steps_to_base(TypeRef derived, TypeRef base) {
    return static_cast<int>(derived->record->depth - base->record->depth);
}

Match match_pointer(Unit& unit, const Expr* from, TypeRef source, TypeRef to) {
    if (is_null_constant(from)) {
        return {Rank::Conversion};
    }
    const bool is_literal = from->is(Kind::Global) && to->base->is(Type::Kind::Char);
    if (!source->is_pointer() || (!keeps_qualifiers(source->base, to->base) && !is_literal)) {
        return {};
    }
    const int added = is_literal && !to->base->is_const
                          ? 3
                          : qualifiers_of(to->base) - qualifiers_of(source->base);
    if (is_similar(unit, source->base, to->base)) {
        return {Rank::Exact, added};
    }
    if (to->base->is_void() || (unit.is_c && source->base->is_void())) {
        return {Rank::Conversion, 1000 + added};
    }
    return base_offset(unit, source->base, to->base)
               ? Match{Rank::Conversion, 4 * steps_to_base(source->base, to->base) + added}
               : Match{};
}

Match match_scalar(Unit& unit, const Expr* from, TypeRef to) {
    const TypeRef source = unit.types.decayed(from->type);
    if (source == to) {
        return {Rank::Exact};
    }
    if (to->is_pointer()) {
        return match_pointer(unit, from, source, to);
    }
    if (to->is(Type::Kind::NullPointer)) {
        return is_null_constant(from) ? Match{Rank::Conversion} : Match{};
    }
    if (to->is(Type::Kind::Bool) && source->is_pointer()) {
        return {Rank::Conversion, 2000};
    }
    if (!source->is_arithmetic() || !to->is_arithmetic() || to->is(Type::Kind::Enum) ||
        (source->record != nullptr && source->record->is_scoped)) {
        return {};
    }
    if (source->is(Type::Kind::Enum) && source->record->has_fixed_base && source->base == to) {
        return {Rank::Promotion, -1};
    }
    const bool promotes =
        source->is_real() ? to->is(Type::Kind::Double) : unit.types.promoted(source) == to;
    return {promotes ? Rank::Promotion : Rank::Conversion};
}

Function* choose_constructor(Unit& unit, TypeRef type, const Arguments& arguments, Position where) {
    return choose(unit,
                  {kConstructor, lookup_in(unit, type->record->scope, kConstructor).functions},
                  arguments, where);
}

Match match_list(Unit& unit, Expr* list, TypeRef to, bool allow_user) {
    const Exprs& items = list->operands;
    if (const TypeRef element = to->is_array() ? to->base : list_element(to)) {
        const std::uint64_t room = to->is_array() && to->count != 0 ? to->count : items.size();
        if (room < items.size()) {
            return {};
        }
        // Of two arrays, the shorter is the better.
        const auto spare = static_cast<int>(std::min<std::uint64_t>(room - items.size(), 1 << 30));
        Match worst = {Rank::Exact, spare - 1};
        for (Expr* item : items) {
            worst.rank = std::max(worst.rank, match(unit, item, element).rank);
        }
        return worst;
    }
    if (!to->is_record()) {
        return items.size() == 1 ? match(unit, items[0], to)
                                 : Match{items.empty() ? Rank::Exact : Rank::None};
    }
    if (!allow_user) {
        return {};
    }
    try {
        initialiser_from(unit, to, list);
        return {Rank::User};
    } catch (const Failure&) {
        return {};
    }
}

/// The operator() of a lambda that captures nothing, if a pointer of this type can stand for it.
Function* lambda_for(Unit& unit, TypeRef closure, TypeRef to) {
    if (!closure->is_record() || !closure->record->is_closure || !closure->record->fields.empty() ||
        !to->is_pointer() || !to->base->is_function()) {
        return nullptr;
    }
    Function* call = lookup_in(unit, closure->record->scope, "operator()").functions.at(0);
    call = call->generic == nullptr ? call : deduce_from_type(unit, *call, {}, to->base);
    return call != nullptr && function_expr(unit, call, call->where)->type == to->base ? call
                                                                                       : nullptr;
}

Match match_value(Unit& unit, Expr* from, TypeRef to, bool allow_user) {
    if (from->is(Kind::Designated) || (to->is_record() && !complete(unit, to))) {
        return {};
    }
    if (from->is(Kind::List)) {
        return match_list(unit, from, to, allow_user);
    }
    if (from->is(Kind::Overloads) && !to->is_record()) {
        Function* function =
            single_function(unit, *from->overloads,
                            to->is_pointer() && to->base->is_function() ? to->base : nullptr);
        return function == nullptr
                   ? Match{}
                   : match_scalar(unit, function_expr(unit, function, from->where), to);
    }
    if (!to->is_record() && !from->type->is_record()) {
        return to->is_array() || to->is_void() ? Match{} : match_scalar(unit, from, to);
    }
    if (unit.types.plain(from->type) == to) {
        return {Rank::Exact};
    }
    if (base_offset(unit, from->type, to)) {
        return {Rank::Conversion, steps_to_base(from->type, to)};
    }
    if (!allow_user) {
        return {};
    }
    if (lambda_for(unit, from->type, to) != nullptr) {
        return {Rank::User};
    }
    if (to->is_record()) {
        if (Function* constructor =
                choose_constructor(unit, to, {{from}, false, false}, from->where)) {
            return {Rank::User, 0, -1, constructor};
        }
    }
    return best_conversion(unit, from, to, false);
}

bool binds_directly(Unit& unit, const Expr* from, TypeRef referent) {
    const bool same = unit.types.plain(from->type) == unit.types.plain(referent);
    return same || base_offset(unit, from->type, referent);
}

/// The conversion operators that may be called on `from`, with those that suit it best first.
std::vector<Function*> conversions_of(Unit& unit, const Expr* from) {
    if (!from->type->is_record() || !complete(unit, from->type)) {
        return {};
    }
    std::vector<Function*> found =
        lookup_in(unit, from->type->record->scope, kConversion).functions;
    std::erase_if(found, [&](const Function* each) {
        return each->generic != nullptr || !match_object(from, *each);
    });
    std::ranges::stable_sort(
        found, {}, [&](const Function* each) { return match_object(from, *each).binding; });
    return found;
}

/// The conversion operator that gives an object for a reference to `referent` to bind to.
Function* conversion_to_object(Unit& unit, Expr* from, TypeRef referent) {
    for (Function* candidate : conversions_of(unit, from)) {
        const TypeRef result = candidate->type->base;
        if (!candidate->specifiers.is_explicit && result->is(Type::Kind::Reference) &&
            keeps_qualifiers(result->base, referent) &&
            binds_directly(unit, placeholder(unit, result->base, Expr::Category::Lvalue, {}),
                           referent)) {
            return candidate;
        }
    }
    return nullptr;
}

Match match_reference(Unit& unit, Expr* from, TypeRef to, bool allow_user) {
    const TypeRef referent = to->base;
    const bool takes_rvalues =
        to->is(Type::Kind::RvalueReference) ||
        (referent->innermost()->is_const && !referent->innermost()->is_volatile);
    if (referent->is_function()) {
        return match_value(unit, from, unit.types.pointer_to(referent), false);
    }
    const bool direct = binds_directly(unit, from, referent);
    if (direct && (!keeps_qualifiers(from->type, referent) ||
                   (from->is_lvalue() && to->is(Type::Kind::RvalueReference)))) {
        return {};
    }
    if (Function* through = allow_user && !direct && to->is(Type::Kind::Reference)
                                ? conversion_to_object(unit, from, referent)
                                : nullptr) {
        return {Rank::User, 0, qualifiers_of(referent), through};
    }
    if (!takes_rvalues && !(direct && from->is_lvalue())) {
        return {};
    }
    Match result = direct && referent->is_array()
                       ? Match{Rank::Exact}
                       : match_value(unit, from, unit.types.plain(referent), allow_user);
    result.binding = qualifiers_of(referent) +
                     (to->is(Type::Kind::Reference) && !(direct && from->is_lvalue()) ? 3 : 0);
    return result;
}

[[noreturn]] void fail_to_convert(Unit& unit, Expr* from, TypeRef to) {
    if (from->is(Kind::Overloads) || from->is(Kind::List)) {
        from = value_of(unit, from);
    }
    std::string message = "a value of type " + quoted(from->type) + " cannot become " + quoted(to);
    if (from->type->is_pointer() && to->is_pointer()) {
        message += " without a cast";
    }
    fail(from->where, message);
}

Expr* bind_reference(Unit& unit, Expr* from, TypeRef referent) {
    if (referent->is_function()) {
        return dereference(unit, convert(unit, from, unit.types.pointer_to(referent)), from->where);
    }
    const bool is_bit_field = from->field != nullptr && from->field->bits != 0;
    if (!binds_directly(unit, from, referent) || is_bit_field) {
        return materialised(unit, convert(unit, from, referent));
    }
    const std::optional<std::uint64_t> offset = base_offset(unit, from->type, referent);
    return offset && from->type->record != referent->record ? part_of(unit, from, referent, *offset)
                                                            : materialised(unit, from);
}

}  // namespace

bool is_null_constant(const Expr* expr) {
    return expr->type->is(Type::Kind::NullPointer) ||
           (expr->is(Kind::Constant) && expr->number == 0 && expr->type->is_integer() &&
            expr->type->record == nullptr && !expr->type->is(Type::Kind::Bool));
}

Match best_conversion(Unit& unit, Expr* from, TypeRef to, bool allow_explicit) {
    Match best;
    for (Function* candidate : conversions_of(unit, from)) {
        if (candidate->specifiers.is_explicit && !allow_explicit) {
            continue;
        }
        const Match second = match_value(unit,
                                         placeholder(unit, candidate->type->base->referent(),
                                                     Expr::Category::Value, from->where),
                                         to, false);
        // What the result still needs only breaks a tie in how the object binds.
        const int detail = static_cast<int>(Rank::None) * match_object(from, *candidate).binding +
                           static_cast<int>(second.rank);
        if (second && (!best || detail < best.detail)) {
            best = {Rank::User, detail, -1, candidate};
        }
    }
    return best;
}

Match match_object(const Expr* object, const Function& member) {
    const bool is_lvalue = object->is_lvalue();
    const bool binds_rvalue_to_lvalue = member.ref_qualifier == RefQualifier::Lvalue && !is_lvalue;
    if ((member.has_this() && object->type->is_const && !member.is_const) ||
        (member.ref_qualifier == RefQualifier::Rvalue && is_lvalue) ||
        (binds_rvalue_to_lvalue && !member.is_const)) {
        return {};
    }
    return {Rank::Exact, 0, (member.is_const ? 1 : 0) + (binds_rvalue_to_lvalue ? 2 : 0)};
}

Match match(Unit& unit, Expr* from, TypeRef to, bool allow_user) {
    const Nested nested(unit);
    return to->is_reference() ? match_reference(unit, from, to, allow_user)
                              : match_value(unit, from, unit.types.plain(to), allow_user);
}

Expr* convert(Unit& unit, Expr* from, TypeRef to) {
    const Nested nested(unit);
    to = unit.types.plain(to);
    if (from->is(Kind::List) && !to->is_reference()) {
        return initialiser_from(unit, to, from);
    }
    if (to->is_record()) {
        require_complete(unit, to, from->where);
    }
    const Match how = match(unit, from, to);
    if (!how) {
        fail_to_convert(unit, from, to);
    }
    if (to->is_reference()) {
        const bool gives_object =
            how.through != nullptr && how.through == conversion_to_object(unit, from, to->base);
        return bind_reference(
            unit, gives_object ? call_function(unit, how.through, from, {}, from->where) : from,
            to->base);
    }
    if (how.through != nullptr && how.through->name == kConversion) {
        return convert(unit, call_function(unit, how.through, from, {}, from->where), to);
    }
    if (how.through != nullptr) {
        return call_function(unit, how.through, nullptr, {from}, from->where);
    }
    if (to->is_record()) {
        return construct(unit, to, {from}, from->where, false);
    }
    if (Function* call = lambda_for(unit, from->type, to)) {
        from = function_expr(unit, without_object(unit, *call), from->where);
    }
    if (from->is(Kind::Overloads) && to->is_pointer() && to->base->is_function()) {
        from = function_expr(unit, single_function(unit, *from->overloads, to->base), from->where);
    }
    from = value_of(unit, from);
    if (to->is_pointer()) {
        return convert_pointer(unit, from, to);
    }
    Expr* result = converted(unit, from, to);
    if (result != from) {
        result->number = 1;
    }
    return result;
}

Expr* to_condition(Unit& unit, Expr* from) {
    const TypeRef boolean = unit.type(Type::Kind::Bool);
    if (const Match how = best_conversion(unit, from, boolean, true)) {
        from = call_function(unit, how.through, from, {}, from->where);
    }
    return from->type->is(Type::Kind::NullPointer) ? converted(unit, value_of(unit, from), boolean)
                                                   : convert(unit, from, boolean);
}

Expr* to_scalar(Unit& unit, Expr* from) {
    for (Function* candidate : conversions_of(unit, from)) {
        if (!candidate->specifiers.is_explicit && !candidate->type->base->referent()->is_record()) {
            return value_of(unit, call_function(unit, candidate, from, {}, from->where));
        }
    }
    return value_of(unit, from);
}

}  // namespace warpscope::cuda
