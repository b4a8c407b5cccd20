// What declarations declare. Templates and function bodies are kept as tokens, and parsed on use.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "cuda/front/types.h"

namespace warpscope::cuda {

struct Expr;
struct Scope;
struct Symbol;

/// An index into the unit's tokens. 0 means that there is nothing there to parse.
using TokenIndex = std::uint32_t;
using TemplateArguments = std::vector<TypeRef>;

inline constexpr std::string_view kConstructor = "(constructor)";
inline constexpr std::string_view kDestructor = "(destructor)";
inline constexpr std::string_view kConversion = "(conversion)";
/// The field in which a lambda keeps `this`.
inline constexpr std::string_view kCapturedThis = "(this)";

constexpr std::string_view allocation_name(bool is_new, bool is_array) {
    if (is_new) {
        return is_array ? "operator new[]" : "operator new";
    }
    return is_array ? "operator delete[]" : "operator delete";
}

/// That of a "constructor" or "destructor" attribute that gives none.
inline constexpr std::uint32_t kDefaultPriority = 65536;

/// The words of a declaration that are not part of its type.
struct Specifiers {
    TypeRef type = nullptr;  ///< Null for a constructor and the like.
    bool is_typedef = false;
    bool is_static = false;
    bool is_extern = false;
    bool c_linkage = false;
    bool is_inline = false;
    bool is_constexpr = false;
    bool is_friend = false;
    bool is_virtual = false;
    bool is_explicit = false;
    bool is_mutable = false;
    bool host = false;
    bool device = false;
    bool kernel = false;
    bool shared = false;
    bool constant = false;
    bool managed = false;
    bool grid_constant = false;
    bool never_inline = false;
    bool packed = false;
    bool property = false;          ///< A library function that its name alone calls, as threadIdx.
    std::uint32_t before_main = 0;  ///< The priority of a "constructor" attribute, or 0.
    std::uint32_t after_main = 0;   ///< Likewise for "destructor".
    std::uint32_t align = 0;
    ir::LaunchBounds bounds = {};
};

struct Variable {
    std::string_view name;
    TypeRef type = nullptr;
    std::uint32_t global = ir::kNone;
    const ir::Function* owner = nullptr;  ///< For a local: in whose frame `address` is.
    ir::Value address = ir::kNone;
    std::optional<std::uint64_t> value = {};  ///< If it is a constant.
    bool is_initialised = false;
    bool is_weak = false;          ///< Every unit may define it.
    Variable* twin = nullptr;      ///< Of a local constant, for the lambdas that use it.
    TypeRef bound_type = nullptr;  ///< What decltype gives for a structured binding.
};

struct Field {
    std::string_view name;
    TypeRef type = nullptr;
    Record* owner = nullptr;
    std::uint64_t offset = 0;
    std::uint8_t first_bit = 0;
    std::uint8_t bits = 0;  ///< 0 unless it is a bit-field.
    bool is_mutable = false;
    bool is_base = false;
    bool is_dependent = false;  ///< A base that a template's argument chooses.
    TokenIndex initialiser = 0;
};

struct Record {
    std::string_view name;
    Scope* scope = nullptr;
    TypeRef type = nullptr;
    std::vector<Field> fields;  ///< Bases come first.
    std::uint64_t bytes = 0;
    std::uint32_t align = 1;
    std::uint32_t pack = 0;  ///< The most alignment that a field gets; 0 for no limit.
    std::uint64_t used_bits = 0;
    std::uint64_t data_bytes = 0;  ///< Its size as a base, after which a derived class goes on.
    /// Each empty class within it, by offset. Two of one type never share an address.
    std::set<std::pair<std::uint64_t, const Record*>> empty_parts;
    unsigned depth = 0;  ///< Of records within records.

    bool is_union = false;
    bool is_packed = false;
    bool is_pod = true;  ///< As C++03 has it, which decides whether its padding is reused.
    bool in_public_part = true;
    bool is_scoped = false;       ///< An enum class.
    bool has_fixed_base = false;  ///< An enum that names its type.
    bool is_unsigned_enum = false;
    bool is_exported = false;  ///< By an explicit instantiation.
    bool is_closure = false;
    bool is_started = false;
    bool is_complete = false;
    bool is_aggregate = true;
    bool in_template = false;  ///< Its functions are compiled only if they are used.
    bool trivial_default = true;
    bool trivial_copy = true;
    bool trivial_assign = true;
    std::set<std::string_view> defaulted_moves;  ///< Those with "= default", by name.
    bool has_defaulted_copy = false;             ///< Or a defaulted destructor.
    Function* destructor = nullptr;
    std::vector<Record*> inherits_from;  ///< The bases whose constructors "using" names.

    std::vector<Function*> virtuals;
    std::uint32_t table = ir::kNone;  ///< Of `virtuals`. An object starts with its address.
    /// Set while the body of a lambda with a default capture is read. Adds the field for a name.
    std::function<const Field*(std::string_view, const Symbol&)> capture;

    Template* origin = nullptr;
    TemplateArguments arguments;       ///< With the elements of a pack in its place.
    const Template* chosen = nullptr;  ///< `origin`, or the specialisation that gave its body.
    std::size_t members_attached = 0;  ///< Of `origin->members`.
};

struct Parameter {
    std::string_view name;
    Position where;
    TypeRef type = nullptr;  ///< With its qualifiers.
    TokenIndex default_argument = 0;
    bool is_restrict = false;
    bool is_grid_constant = false;
};

/// The "&" or "&&" after a member function's parameters.
enum class RefQualifier : std::uint8_t { None, Lvalue, Rvalue };

struct Function {
    /// What the compiler writes for a function that has no body of its own.
    enum class Implicit : std::uint8_t { No, Default, Copy, Move };

    std::string_view name;
    Position where;
    TypeRef type = nullptr;  ///< Without `this`.
    Specifiers specifiers;
    std::vector<Parameter> parameters;
    Scope* home = nullptr;   ///< The class or namespace that it belongs to.
    Scope* scope = nullptr;  ///< Where the names in its body are looked up.
    TokenIndex declared_at = 0;
    TokenIndex visible_from = ~0U;
    TokenIndex body = 0;
    Implicit implicit = Implicit::No;
    bool is_const = false;
    RefQualifier ref_qualifier = RefQualifier::None;
    bool is_deleted = false;
    bool is_noexcept = false;
    bool is_pure = false;
    bool has_c_linkage = false;
    bool is_specialised = false;  ///< Explicitly, so that no template gives it a body.
    bool is_exported = false;     ///< Compiled for other units, though it is inline or an instance.
    std::uint32_t virtual_index = ir::kNone;

    Template* generic = nullptr;  ///< Set if this is a template, and `type` its pattern.
    Function* origin = nullptr;   ///< The template that this is an instance of.
    TemplateArguments arguments;  ///< One for each of that template's parameters.
    Function* inherited =
        nullptr;  ///< The base's constructor that this one passes its arguments to.

    std::uint32_t index = ir::kNone;  ///< In the module, once it is needed.
    bool is_started = false;
    unsigned depth = 0;  ///< Of the instantiations that led to it.
    Position needed_at;  ///< The user's code that did.

    Record* owner() const;
    /// As they follow the parameters, each after a space.
    std::string qualifiers() const {
        constexpr std::array<const char*, 3> kSigns = {"", " &", " &&"};
        return std::string(is_const ? " const" : "") +
               kSigns[static_cast<std::size_t>(ref_qualifier)];
    }
    bool has_pack() const {
        return std::ranges::any_of(type->parameters,
                                   [](TypeRef each) { return each->is(Type::Kind::Expansion); });
    }
    bool has_this() const {
        return owner() != nullptr && !specifiers.is_static && name != kConstructor;
    }
};

struct TemplateParameter {
    std::string_view name;
    TokenIndex value_type = 0;  ///< 0 for a type parameter.
    TokenIndex default_argument = 0;
    bool is_pack = false;
    bool is_template = false;
};

struct Template {
    /// A Parameter stands for a template template parameter, which is its `pattern`.
    enum class Kind : std::uint8_t { Class, Alias, Function, Lambda, Variable, Parameter };

    Kind kind = Kind::Class;
    std::string_view name;
    std::vector<TemplateParameter> parameters;
    Scope* scope = nullptr;
    TokenIndex declaration = 0;
    TokenIndex body = 0;             ///< A class's bases and members.
    TemplateArguments pattern = {};  ///< What a specialisation is for.
    std::vector<Template*> specialisations = {};
    std::vector<Template*> members = {};  ///< Those defined outside the class.
    std::map<TemplateArguments, TypeRef> types = {};
    std::map<TemplateArguments, cuda::Function*> functions = {};
    std::map<TemplateArguments, cuda::Variable*> variables = {};
};

/// All that one name means in one scope.
struct Symbol {
    TypeRef type = nullptr;
    Template* generic = nullptr;
    Scope* space = nullptr;
    Variable* variable = nullptr;
    const Field* field = nullptr;
    Expr* constant = nullptr;  ///< An enumerator, or a template's argument.
    std::vector<Function*> functions = {};
    /// For a pack. Within an expansion, the other members are those of the current element.
    const std::vector<Symbol>* pack = nullptr;
    std::string_view alias = {};  ///< For a function's parameters: the name of the pack or element.
    TokenIndex visible_from = 0;  ///< Bodies are often read late, and must not see later names.

    bool is_value() const {
        return variable != nullptr || field != nullptr || constant != nullptr || !functions.empty();
    }
    bool is_scope() const { return type != nullptr || generic != nullptr || space != nullptr; }
    bool is_template() const {
        return is_value() ? std::ranges::any_of(functions, &Function::generic) : generic != nullptr;
    }
    bool exists() const { return is_value() || is_scope() || pack != nullptr; }
};

struct Scope {
    enum class Kind : std::uint8_t { Namespace, Record, Template, Block };

    Kind kind = Kind::Block;
    Scope* parent = nullptr;
    std::string_view name = {};
    cuda::Record* record = nullptr;
    std::unordered_map<std::string_view, Symbol> symbols = {};
    /// By "using namespace", or as an inline namespace, and from where.
    std::vector<std::pair<Scope*, TokenIndex>> used = {};

    Scope* enclosing_namespace() {
        return kind == Kind::Namespace ? this : parent->enclosing_namespace();
    }
    bool is_in_template() const {
        return kind == Kind::Template || (parent != nullptr && parent->is_in_template());
    }
    Scope* outside_templates() {
        return kind == Kind::Template ? parent->outside_templates() : this;
    }
};

inline Record* Function::owner() const {
    return home->record;
}

}  // namespace warpscope::cuda
