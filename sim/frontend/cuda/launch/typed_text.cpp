#include "cuda/launch/typed_text.h"

#include <cmath>

#include "cuda/front/parser.h"
#include "cuda/front/semantics.h"
#include "cuda/preprocess/literals.h"
#include "support/fp/format.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

constexpr std::size_t kMostSourceFiles = 60000;  // A position has 16 bits for its file.

/// Without what only makes sense of a source file.
std::string cause_in_field(std::string cause) {
    for (const std::string& tail : {std::string(". ") + kWayRound, std::string(" of the file")}) {
        if (cause.ends_with(tail)) {
            cause.resize(cause.size() - tail.size());
        }
    }
    return cause;
}

void check_literals(std::span<const Token> tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.kind != Token::Kind::Number) {
            continue;
        }
        if (std::isinf(read_number(token).real)) {
            fail(token.where, quote(token.text) + " is too large for its type");
        }
        // C would read 1,024 as a 1 and an octal 20.
        if (i >= 2 && tokens[i - 1].is(",") && tokens[i - 2].kind == Token::Kind::Number &&
            !token.after_space && token.text.size() == 3 && token.text[0] == '0' &&
            parse_integer<unsigned>(token.text)) {
            fail(token.where, "a number takes no commas between its digits");
        }
    }
}

/// As printf spells them, unless the source has its own.
void declare_special_reals(Unit& unit, Scope& scope) {
    const Cursor& cursor = unit.cursor;
    const std::size_t sign = cursor.is("-") || cursor.is("+") ? 1 : 0;
    const Token& word = cursor.peek(sign);
    if ((!word.is("inf") && !word.is("nan")) || cursor.peek(sign + 1).kind != Token::Kind::End) {
        return;
    }
    if (const Symbol own = lookup(unit, word.text);
        own.variable == nullptr && own.constant == nullptr) {
        using Limits = std::numeric_limits<double>;
        scope.symbols[word.text].constant = constant(
            unit, unit.type(Type::Kind::Double),
            fp::bits_of(word.is("inf") ? Limits::infinity() : Limits::quiet_NaN()), word.where);
    }
}

void expect_end(const Cursor& cursor) {
    if (!cursor.at_end()) {
        fail(cursor.where(), "expected nothing more before " + quote(cursor.peek().text));
    }
}

}  // namespace

void within_field(Unit& unit, const std::string& field, const std::function<void()>& work) {
    try {
        try {
            work();
        } catch (const Failure& failure) {
            unit.sources.throw_if_failed();
            throw InputError({}, field + ": " + cause_in_field(failure.message));
        }
        unit.sources.throw_if_failed();
    } catch (const CompileError& error) {
        throw InputError({}, field + ": " + cause_in_field(error.cause()));
    }
}

TokenIndex add_typed_text(Unit& unit, const std::string& text) {
    if (unit.sources.files().size() >= kMostSourceFiles) {
        fail({}, "there are too many values");
    }
    const std::vector<Token> tokens = unit.read_more(unit.sources.add({"<typed>", text}));
    if (tokens.size() == 1) {
        fail({}, "it is empty, and needs a value");
    }
    check_literals(tokens);
    const auto first = static_cast<TokenIndex>(unit.tokens.size());
    unit.tokens.insert(unit.tokens.end(), tokens.begin(), tokens.end());
    return first;
}

Scope* typing_scope(Unit& unit, Scope* parent) {
    return unit.new_scope(Scope::Kind::Namespace, parent);
}

void show_enumerators(Scope& scope, TypeRef type) {
    if (type->is(Type::Kind::Enum)) {
        for (const auto& [name, symbol] : type->record->scope->symbols) {
            if (symbol.constant != nullptr) {
                scope.symbols.try_emplace(name, Symbol{.constant = symbol.constant});
            }
        }
    }
}

Exprs parse_typed_values(Unit& unit, TokenIndex first, Scope* scope) {
    const Replay replay(unit, first, scope);
    declare_special_reals(unit, *scope);
    Exprs values;
    do {
        values.push_back(parse_initialiser_clause(unit));
    } while (unit.cursor.accept(","));
    expect_end(unit.cursor);
    return values;
}

TypeRef parse_typed_argument(Unit& unit, TokenIndex first, Scope* scope) {
    const Replay replay(unit, first, scope);
    const TypeRef argument = parse_template_argument(unit);
    expect_end(unit.cursor);
    return argument;
}

}  // namespace warpscope::cuda
