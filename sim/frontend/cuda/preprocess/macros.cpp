#include "cuda/preprocess/macros.h"

#include <algorithm>

#include "cuda/limits.h"
#include "cuda/preprocess/literals.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope::cuda {

void Macros::define(std::span<const Token> line) {
    const Token& name = line[0];
    if (!name.is_name()) {
        fail(name.where, "a macro's name is expected here");
    }
    Macro macro = {.takes_arguments = line.size() > 1 && line[1].is("(") && !line[1].after_space,
                   .from_library = name.from_library || name.text.starts_with("__CUDA_ARCH_") ||
                                   name.is("__USE_FAST_MATH__")};
    std::size_t at = 1;
    if (macro.takes_arguments) {
        for (++at; at < line.size() && !line[at].is(")"); ++at) {
            macro.variadic = line[at].is("...");
            if (line[at].is_name()) {
                macro.parameters.push_back(line[at].text);
            } else if (macro.variadic && !line[at - 1].is_name()) {
                macro.parameters.emplace_back("__VA_ARGS__");
            } else if (!macro.variadic && !line[at].is(",")) {
                fail(line[at].where, "a parameter's name is expected here");
            }
        }
        if (at++ == line.size()) {
            fail(name.where, "the macro's parameters lack a closing ')'");
        }
        if (macro.parameters.size() > kMaxNesting) {
            fail(name.where, "a macro has at most 256 parameters");
        }
    }
    macro.body.assign(line.begin() + static_cast<std::ptrdiff_t>(at), line.end());
    if (!macro.body.empty() && (macro.body.front().is("##") || macro.body.back().is("##"))) {
        fail(name.where, "'##' needs something on both sides");
    }
    macros_[name.text] = std::make_shared<Macro>(std::move(macro));
}

void Macros::push(std::string_view name) {
    pushed_[name].push_back(is_defined(name) ? macros_[name] : nullptr);
}

void Macros::pop(std::string_view name) {
    std::vector<std::shared_ptr<const Macro>>& stack = pushed_[name];
    if (stack.empty()) {
        return;
    }
    undefine(name);
    if (stack.back() != nullptr) {
        macros_[name] = stack.back();
    }
    stack.pop_back();
}

void Macros::renumber(Position at, std::span<const Token> line) {
    if (line.empty() || line[0].kind != Token::Kind::Number) {
        fail(at, "#line needs a number");
    }
    const bool names_file = line.size() > 1 && line[1].kind == Token::Kind::String;
    const Place next = {read_number(line[0]).integer,
                        names_file ? line[1].text : presumed_place(at).file};
    renumbered_[{at.file, at.line + 1}] = next;
}

Macros::Place Macros::presumed_place(Position at) {
    auto mark = renumbered_.upper_bound({at.file, at.line});
    if (mark == renumbered_.begin() || (--mark)->first.first != at.file) {
        return {at.line, sources_.keep(string_literal(sources_.files()[at.file].path))};
    }
    return {mark->second.line + (at.line - mark->first.second), mark->second.file};
}

Token Macros::take(Input& input) {
    for (; !input.pending.empty() && input.pending.back().kind == Token::Kind::EndOfMacro;
         input.pending.pop_back()) {
        active_.pop_back();
    }
    if (input.pending.empty()) {
        return input.more ? input.more() : Token{};
    }
    Token token = input.pending.back();
    input.pending.pop_back();
    token.painted =
        token.painted || (token.is_name() && std::ranges::count(active_, token.text) != 0);
    return token;
}

bool Macros::expand_built_in(Token& token) {
    if (token.is("__LINE__") || token.is("__COUNTER__")) {
        token.text = sources_.keep(
            std::to_string(token.is("__LINE__") ? presumed_place(token.where).line : counter_++));
        token.kind = Token::Kind::Number;
    } else if (token.is("__FILE__")) {
        token.text = presumed_place(token.where).file;
        token.kind = Token::Kind::String;
    }
    return !token.is_name();
}

void Macros::charge(std::size_t tokens, Position at) {
    tokens_made_ += tokens;
    if (tokens_made_ > kMaxTokens) {
        sources_.stop(at, "macros expand to more than 4,000,000 tokens, the limit");
    }
    if (active_.size() + depth_ > kMaxNesting) {
        sources_.stop(at, "macros nest more than 256 deep, the limit");
    }
}

Token Macros::next(Input& input) {
    for (;;) {
        Token name = take(input);
        if (!name.is_name() || name.painted || expand_built_in(name)) {
            return name;
        }
        const auto found = macros_.find(name.text);
        if (found == macros_.end() || (name.from_library && !found->second->from_library)) {
            return name;
        }
        const std::shared_ptr<const Macro> macro = found->second;
        Arguments arguments;
        if (macro->takes_arguments) {
            if (const Token following = take(input); !following.is("(")) {
                input.pending.push_back(following);
                return name;
            }
            arguments = read_arguments(input, *macro, name);
        }
        std::vector<Token> result = substitute(*macro, arguments, name.where);
        charge(1, name.where);
        if (!result.empty()) {
            result.front().after_space = name.after_space;
        }
        active_.push_back(name.text);
        input.pending.push_back({.kind = Token::Kind::EndOfMacro});
        input.pending.insert(input.pending.end(), result.rbegin(), result.rend());
    }
}

std::vector<Token> Macros::expand(std::span<const Token> tokens) {
    std::vector<Token> result;
    if (tokens.empty()) {
        return result;
    }
    ++depth_;
    charge(tokens.size(), tokens[0].where);
    Input input = {{tokens.rbegin(), tokens.rend()}, {}};
    for (Token token; (token = next(input)).kind != Token::Kind::End;) {
        result.push_back(token);
    }
    --depth_;
    return result;
}

Macros::Arguments Macros::read_arguments(Input& input, const Macro& macro, const Token& name) {
    Arguments arguments(1);
    for (int depth = 0;;) {
        const Token token = take(input);
        if (token.kind == Token::Kind::End) {
            sources_.stop(name.where,
                          "the arguments of the macro " + quote(name.text) + " lack a closing ')'");
        }
        if (token.is(")") && depth == 0) {
            break;
        }
        depth += (token.is("(") ? 1 : 0) - (token.is(")") ? 1 : 0);
        if (token.is(",") && depth == 0 &&
            !(macro.variadic && arguments.size() == macro.parameters.size())) {
            arguments.emplace_back();
        } else {
            arguments.back().push_back(token);
        }
    }
    const std::size_t wanted = macro.parameters.size();
    if ((macro.variadic && arguments.size() + 1 == wanted) ||
        (wanted == 0 && arguments.size() == 1 && arguments[0].empty())) {
        arguments.resize(wanted);
    }
    if (arguments.size() != wanted) {
        sources_.stop(name.where, "the macro " + quote(name.text) + " takes " +
                                      counted(wanted, "argument") + ", not " +
                                      std::to_string(arguments.size()));
    }
    return arguments;
}

Token Macros::stringify(std::span<const Token> tokens, Position at) {
    std::string text;
    for (const Token& token : tokens) {
        text += token.after_space && !text.empty() ? " " : "";
        text += token.text;
    }
    charge(text.size(), at);
    return {sources_.keep(string_literal(text)), at, Token::Kind::String};
}

void Macros::paste(std::vector<Token>& result, std::span<const Token> right) {
    Token& left = result.back();
    const std::string text = std::string(left.text) + std::string(right[0].text);
    charge(text.size(), left.where);
    const std::vector<Token> joined =
        text.starts_with("/*") ? std::vector<Token>() : lex(sources_, text, left.where.file);
    if (joined.size() != 2) {
        sources_.stop(left.where, "'##' makes " + quote(text) + ", which is not one token");
    }
    left.text = joined[0].text;
    left.kind = joined[0].kind;
    left.painted = false;
    result.insert(result.end(), right.begin() + 1, right.end());
}

std::vector<Token> Macros::substitute(const Macro& macro, const Arguments& arguments, Position at) {
    const std::vector<Token>& body = macro.body;
    const auto argument_at = [&](std::size_t i) -> const std::vector<Token>* {
        const auto found = i < body.size() ? std::ranges::find(macro.parameters, body[i].text)
                                           : macro.parameters.end();
        return found == macro.parameters.end()
                   ? nullptr
                   : &arguments[static_cast<std::size_t>(found - macro.parameters.begin())];
    };
    std::vector<Token> result;
    bool left_is_empty = false;
    for (std::size_t i = 0; i < body.size(); ++i) {
        const bool pasted = body[i].is("##") && i + 1 < body.size();
        i += pasted ? 1 : 0;
        const bool after_space = body[i].after_space;
        std::vector<Token> piece = {body[i]};
        piece[0].where = at;
        const std::vector<Token>* argument = argument_at(i);
        if (body[i].is("#") && argument_at(i + 1) != nullptr) {
            piece = {stringify(*argument_at(++i), at)};
        } else if (argument != nullptr) {
            piece = pasted || (i + 1 < body.size() && body[i + 1].is("##")) ? *argument
                                                                            : expand(*argument);
        }
        charge(piece.size(), at);
        if (!piece.empty()) {
            piece[0].after_space = after_space;
        }
        // GNU's ", ## __VA_ARGS__" drops the comma when nothing follows it.
        const bool after_comma = pasted && macro.variadic && argument == &arguments.back() &&
                                 body[i - 2].is(",") && !result.empty();
        if (after_comma && piece.empty()) {
            result.pop_back();
        }
        if (pasted && !after_comma && !left_is_empty && !piece.empty() && !result.empty()) {
            paste(result, piece);
        } else {
            result.insert(result.end(), piece.begin(), piece.end());
        }
        left_is_empty = piece.empty() && (!pasted || left_is_empty);
    }
    return result;
}

}  // namespace warpscope::cuda
