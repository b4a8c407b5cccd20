// The words that start a declaration: its base type, qualifiers and attributes.
#include <bit>
#include <unordered_map>

#include "cuda/front/parser.h"
#include "cuda/front/semantics.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

/// Null for a word that changes nothing here.
const std::unordered_map<std::string_view, bool Specifiers::*>& flag_words() {
    static const std::unordered_map<std::string_view, bool Specifiers::*> kWords = {
        {"typedef", &Specifiers::is_typedef},
        {"static", &Specifiers::is_static},
        {"thread_local", &Specifiers::is_static},
        {"extern", &Specifiers::is_extern},
        {"constexpr", &Specifiers::is_constexpr},
        {"consteval", &Specifiers::is_constexpr},
        {"friend", &Specifiers::is_friend},
        {"virtual", &Specifiers::is_virtual},
        {"explicit", &Specifiers::is_explicit},
        {"mutable", &Specifiers::is_mutable},
        {"__host__", &Specifiers::host},
        {"__device__", &Specifiers::device},
        {"__global__", &Specifiers::kernel},
        {"__shared__", &Specifiers::shared},
        {"__constant__", &Specifiers::constant},
        {"__managed__", &Specifiers::managed},
        {"__grid_constant__", &Specifiers::grid_constant},
        {"__noinline__", &Specifiers::never_inline},
        {"__property__", &Specifiers::property},
        {"inline", &Specifiers::is_inline},
        {"__inline", &Specifiers::is_inline},
        {"__inline__", &Specifiers::is_inline},
        {"__forceinline", &Specifiers::is_inline},
        {"__forceinline__", &Specifiers::is_inline},
        {"register", nullptr},
        {"__extension__", nullptr},
        {"__restrict__", nullptr}};
    return kWords;
}

std::uint32_t parse_size(Unit& unit, std::string_view what) {
    const std::int64_t value = starts_type(unit)
                                   ? align_of(parse_type(unit))
                                   : require_integer(unit, parse_conditional(unit), what);
    if (value < 0 || value > 65536) {
        fail(unit.cursor.where(), std::string(what) + " must be from 0 to 65,536");
    }
    return static_cast<std::uint32_t>(value);
}

void parse_alignment(Unit& unit, Specifiers& specifiers) {
    if (unit.in_pattern) {
        return unit.cursor.skip();
    }
    unit.cursor.expect("(");
    specifiers.align = std::max(specifiers.align, parse_size(unit, "an alignment"));
    if (std::popcount(specifiers.align) > 1) {
        fail(unit.cursor.where(), "an alignment must be a power of two");
    }
    unit.cursor.expect(")");
}

void parse_launch_bounds(Unit& unit, ir::LaunchBounds& bounds) {
    if (unit.in_pattern) {
        return unit.cursor.skip();
    }
    unit.cursor.expect("(");
    bounds.max_threads = parse_size(unit, "a launch bound");
    for (std::uint32_t* bound : {&bounds.min_blocks, &bounds.max_cluster_blocks}) {
        if (unit.cursor.accept(",")) {
            *bound = parse_size(unit, "a launch bound");
        }
    }
    unit.cursor.expect(")");
}

void parse_cluster_dims(Unit& unit, ir::LaunchBounds& bounds) {
    Cursor& cursor = unit.cursor;
    if (unit.in_pattern) {
        return cursor.skip();
    }
    bounds.needs_cluster = true;
    cursor.expect("(");
    if (cursor.accept(")")) {
        return;
    }
    for (std::size_t axis = 0; axis < bounds.cluster.size(); ++axis) {
        const bool is_given = axis == 0 || cursor.accept(",");
        bounds.cluster[axis] = is_given ? parse_size(unit, "a cluster's size") : 1;
        if (bounds.cluster[axis] == 0) {
            fail(cursor.previous().where, "a cluster's size must be at least 1");
        }
    }
    cursor.expect(")");
}

std::uint32_t parse_priority(Unit& unit) {
    if (!unit.cursor.accept("(")) {
        return kDefaultPriority;
    }
    const std::uint32_t priority = parse_size(unit, "a priority");
    unit.cursor.expect(")");
    return std::max(priority, 1U);
}

/// Those that would change what a program does, and that we lack.
bool is_refused_attribute(std::string_view word) {
    static const std::set<std::string_view> kWords = {"alias",
                                                      "cleanup",
                                                      "ifunc",
                                                      "init_priority",
                                                      "mode",
                                                      "ms_struct",
                                                      "weakref",
                                                      "no_unique_address",
                                                      "scalar_storage_order",
                                                      "transparent_union",
                                                      "vector_size"};
    return kWords.contains(word);
}

/// In any of the three spellings, from after the opening brackets to `end`, which is consumed.
void parse_attribute_list(Unit& unit, Specifiers& specifiers, std::string_view end) {
    Cursor& cursor = unit.cursor;
    while (!cursor.accept(end)) {
        const Position where = cursor.where();
        std::string_view word = cursor.peek().text;
        if (word.size() > 4 && word.starts_with("__") && word.ends_with("__")) {
            word = word.substr(2, word.size() - 4);
        }
        cursor.skip();
        if (is_refused_attribute(word)) {
            fail_unsupported(where, "the attribute " + quote(word));
        }
        if ((word == "aligned" || word == "align") && cursor.is("(")) {
            parse_alignment(unit, specifiers);
        } else if (word == "aligned") {
            specifiers.align = std::max(specifiers.align, 16U);
        }
        if (word == "constructor" || word == "destructor") {
            (word == "constructor" ? specifiers.before_main : specifiers.after_main) =
                parse_priority(unit);
        }
        specifiers.packed = specifiers.packed || word == "packed";
        specifiers.never_inline = specifiers.never_inline || word == "noinline";
        specifiers.is_inline = specifiers.is_inline || word == "weak";
    }
}

TypeRef parse_decltype(Unit& unit) {
    Cursor& cursor = unit.cursor;
    if (cursor.is("auto", 1) && cursor.is(")", 2)) {
        cursor.skip();
        return unit.types.get({.kind = Type::Kind::Auto, .is_exact = true});
    }
    if (unit.in_pattern) {
        cursor.skip();
        return unit.type(Type::Kind::Opaque);
    }
    const Restore inside(cursor.in_template_arguments, false);
    const bool is_gnu = !cursor.previous().is("decltype");
    cursor.expect("(");
    const Restore unevaluated(unit.is_unevaluated, true);
    Expr* expr = parse_expression(unit);
    cursor.expect(")");
    const TypeRef type = declared_type(unit, expr);
    return is_gnu ? type->referent() : type;
}

/// After decltype, "::" goes on to a member.
TypeRef parse_decltype_name(Unit& unit) {
    TypeRef type = parse_decltype(unit);
    while (unit.cursor.is("::") && unit.cursor.is_identifier(1)) {
        unit.cursor.take();
        if (type->is_dependent()) {
            unit.cursor.take();
            type = unit.type(Type::Kind::Opaque);
            continue;
        }
        const bool has_members = type->is_record() && complete(unit, type);
        const Symbol member =
            has_members ? lookup_in(unit, type->record->scope, unit.cursor.peek().text) : Symbol();
        if (member.type == nullptr || member.is_value()) {
            --unit.cursor.at;
            break;
        }
        unit.cursor.take();
        type = member.type;
    }
    return type;
}

/// The words of a built-in type, which may come in any order.
struct BasicWords {
    std::string_view base;
    bool any = false;
    bool is_signed = false;
    bool is_unsigned = false;
    bool is_short = false;
    unsigned longs = 0;

    void add(const Token& word) {
        any = true;
        if (word.is("signed")) {
            is_signed = true;
        } else if (word.is("unsigned")) {
            is_unsigned = true;
        } else if (word.is("short")) {
            is_short = true;
        } else if (word.is("long")) {
            ++longs;
        } else if (!std::exchange(base, word.text).empty()) {
            fail(word.where, "this names two types; is a ';' or ',' missing before it?");
        }
    }

    Type::Kind kind() const {
        static const std::unordered_map<std::string_view, Type::Kind> kKinds = {
            {"void", Type::Kind::Void},   {"bool", Type::Kind::Bool},
            {"float", Type::Kind::Float}, {"double", Type::Kind::Double},
            {"auto", Type::Kind::Auto},   {"__half_bits", Type::Kind::HalfBits}};
        if (const auto found = kKinds.find(base); found != kKinds.end()) {
            return found->second;
        }
        if (base == "char") {
            return is_unsigned ? Type::Kind::UnsignedChar
                               : (is_signed ? Type::Kind::SignedChar : Type::Kind::Char);
        }
        const Type::Kind sized = longs == 0
                                     ? (is_short ? Type::Kind::Short : Type::Kind::Int)
                                     : (longs == 1 ? Type::Kind::Long : Type::Kind::LongLong);
        return static_cast<Type::Kind>(static_cast<int>(sized) + (is_unsigned ? 1 : 0));
    }
};

/// Null, with nothing consumed, if the name starts the declarator of a constructor or the like.
TypeRef parse_named_type(Unit& unit) {
    Cursor& cursor = unit.cursor;
    const bool said_typename = cursor.accept("typename");
    if (cursor.accept("decltype")) {
        return parse_decltype_name(unit);
    }
    const TokenIndex start = cursor.at;
    const Name name = parse_name(unit);
    const cuda::Record* record = unit.scope->outside_templates()->record;
    const bool is_own_constructor = record != nullptr && name.type == record->type &&
                                    cursor.is("(") && !cursor.is("*", 1) &&
                                    !cursor.in_template_arguments;
    if (said_typename && name.dependent_qualifier != nullptr) {
        return unit.type(Type::Kind::Opaque);
    }
    if (name.type != nullptr && !is_own_constructor) {
        return name.type;
    }
    if (name.symbol.generic != nullptr && name.type == nullptr) {
        fail(name.where, quote(name.text) + " needs its template arguments, in angle brackets");
    }
    if (!is_own_constructor && !name.text.starts_with('(') && name.dependent_qualifier == nullptr) {
        if (name.symbol.is_value() || name.symbol.is_scope()) {
            fail(name.where, quote(name.text) + " is not a type");
        }
        fail_unknown(unit, "type", name);
    }
    cursor.at = start;
    return nullptr;
}

}  // namespace

bool is_basic_type(std::string_view word) {
    static const std::set<std::string_view> kWords = {"void",  "bool",   "char",   "short",
                                                      "int",   "long",   "signed", "unsigned",
                                                      "float", "double", "auto",   "__half_bits"};
    return kWords.contains(word);
}

bool is_specifier(std::string_view word) {
    static const std::set<std::string_view> kWords = {
        "const",           "volatile",   "struct",
        "class",           "union",      "enum",
        "typename",        "decltype",   "__typeof__",
        "typeof",          "alignas",    "__align__",
        "__attribute__",   "__declspec", "__launch_bounds__",
        "__cluster_dims__"};
    return is_basic_type(word) || kWords.contains(word) || flag_words().contains(word);
}

bool parse_attribute(Unit& unit, Specifiers& specifiers) {
    Cursor& cursor = unit.cursor;
    if (cursor.accept("alignas") || cursor.accept("__align__")) {
        parse_alignment(unit, specifiers);
    } else if (cursor.accept("__attribute__")) {
        cursor.expect("(");
        cursor.expect("(");
        parse_attribute_list(unit, specifiers, ")");
        cursor.expect(")");
    } else if (cursor.accept("__launch_bounds__")) {
        parse_launch_bounds(unit, specifiers.bounds);
    } else if (cursor.accept("__cluster_dims__")) {
        parse_cluster_dims(unit, specifiers.bounds);
    } else if (cursor.accept("__declspec")) {
        cursor.expect("(");
        parse_attribute_list(unit, specifiers, ")");
    } else if (cursor.is("[") && cursor.is("[", 1)) {
        cursor.at += 2;
        parse_attribute_list(unit, specifiers, "]");
        cursor.expect("]");
    } else {
        return false;
    }
    return true;
}

Specifiers parse_specifiers(Unit& unit) {
    const Nested nested(unit);
    Cursor& cursor = unit.cursor;
    Specifiers specifiers;
    BasicWords words;
    bool is_const = false;
    bool is_volatile = false;
    for (;;) {
        const bool has_type = words.any || specifiers.type != nullptr;
        const bool is_tag =
            cursor.is("struct") || cursor.is("class") || cursor.is("union") || cursor.is("enum");
        if ((is_tag && has_type) ||
            (specifiers.type != nullptr && is_basic_type(cursor.peek().text))) {
            cursor.expect(";");
        }
        if (const auto flag = flag_words().find(cursor.peek().text); flag != flag_words().end()) {
            if (flag->second != nullptr) {
                specifiers.*flag->second = true;
            }
            if (cursor.take().is("extern") && cursor.peek().kind == Token::Kind::String) {
                specifiers.c_linkage = cursor.take().is("\"C\"");
            }
        } else if (cursor.is("const") || cursor.is("volatile")) {
            (cursor.take().is("const") ? is_const : is_volatile) = true;
        } else if (is_basic_type(cursor.peek().text)) {
            words.add(cursor.take());
        } else if (cursor.is("__int128") || cursor.is("__int128_t") || cursor.is("__uint128_t")) {
            fail_unsupported(cursor.where(), "a 128-bit integer");
        } else if (is_tag) {
            specifiers.type =
                cursor.is("enum") ? parse_enum(unit) : parse_record(unit, specifiers.is_friend);
        } else if (!has_type && (cursor.accept("decltype") || cursor.accept("__typeof__") ||
                                 cursor.accept("typeof"))) {
            specifiers.type = parse_decltype_name(unit);
        } else if (!parse_attribute(unit, specifiers)) {
            if (has_type || !(cursor.is_identifier() || cursor.is("::") || cursor.is("typename"))) {
                break;
            }
            specifiers.type = parse_named_type(unit);
            if (specifiers.type == nullptr) {
                break;
            }
        }
    }
    if (words.base == "double" && words.longs != 0 && !unit.is_library(cursor.where())) {
        if (unit.long_double == nullptr) {
            unit.long_double = new_record(unit, "long double", unit.global)->type;
        }
        specifiers.type = unit.long_double;
    } else if (words.any) {
        specifiers.type = unit.type(words.kind());
    }
    if (specifiers.type != nullptr) {
        specifiers.type = unit.types.qualified(specifiers.type, is_const, is_volatile);
    }
    return specifiers;
}

}  // namespace warpscope::cuda
