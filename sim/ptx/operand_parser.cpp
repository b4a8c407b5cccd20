#include "ptx/operand_parser.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <optional>

#include "base/suggest.h"
#include "base/text.h"

namespace warpscope::ptx {
namespace {

using Kind = Operand::Kind;

std::optional<std::uint64_t> digits_in_base(std::string_view digits, int base) {
    std::uint64_t value = 0;
    const char* const end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data(), end, value, base);
    return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

std::optional<std::uint64_t> integer_value(std::string_view text) {
    if (text.ends_with('u')) {
        text.remove_suffix(1);
    }
    if (text.starts_with("0x") || text.starts_with("0b")) {
        return digits_in_base(text.substr(2), text[1] == 'x' ? 16 : 2);
    }
    return digits_in_base(text, text.starts_with('0') ? 8 : 10);
}

Operand parse_unsigned_number(Lexer& lexer) {
    const Token token = lexer.expect(Token::Kind::Number, "a number");
    const std::string text = to_lower(token.text);
    Kind kind = Kind::Integer;
    std::optional<std::uint64_t> bits;
    if (text.starts_with("0f") || text.starts_with("0d")) {
        kind = text[1] == 'f' ? Kind::Float32 : Kind::Float64;
        if (text.size() == (kind == Kind::Float32 ? 10 : 18)) {
            bits = digits_in_base(std::string_view(text).substr(2), 16);
        }
    } else if (!text.starts_with("0x") && text.find_first_of(".e") != std::string::npos) {
        kind = Kind::Float64;
        if (const std::optional<double> value = parse_double(text)) {
            bits = std::bit_cast<std::uint64_t>(*value);
        }
    } else {
        bits = integer_value(text);
    }
    if (!bits) {
        lexer.fail(token.place, quote(token.text) + " is not a number that fits in 64 bits");
    }
    return {.kind = kind, .place = token.place, .bits = *bits};
}

Operand parse_number(Lexer& lexer) {
    const bool negative = lexer.accept("-");
    Operand number = parse_unsigned_number(lexer);
    if (negative && number.kind == Kind::Integer) {
        number.bits = 0 - number.bits;
    } else if (negative) {
        number.bits ^= std::uint64_t{1} << (number.kind == Kind::Float32 ? 31 : 63);
    }
    return number;
}

void parse_offsets(Lexer& lexer, Operand& operand) {
    while (lexer.accept("+") || lexer.at("-")) {
        const Operand offset = parse_number(lexer);
        if (offset.kind != Kind::Integer) {
            lexer.fail(offset.place, "an offset must be a whole number");
        }
        operand.bits += offset.bits;
    }
}

Operand parse_name(Lexer& lexer) {
    const bool negated = lexer.accept("!");
    const Token word = lexer.expect(Token::Kind::Word, "an operand");
    Operand operand = {.place = word.place, .name = std::string(word.text), .negated = negated};
    if (lexer.at(Token::Kind::Directive) && lexer.peek().place.line == word.place.line) {
        operand.name += lexer.next().text;  // As in %tid.x.
    }
    parse_offsets(lexer, operand);
    return operand;
}

Operand parse_group(Lexer& lexer, Kind kind, std::string_view closing, unsigned depth) {
    Operand group = {.kind = kind, .place = lexer.next().place};
    if (depth >= kMaxOperandNesting) {
        lexer.fail(group.place, fmt::format("operands nest at most {} deep", kMaxOperandNesting));
    }
    if (kind != Kind::List || !lexer.at(closing)) {
        do {
            group.elements.push_back(parse_operand(lexer, depth + 1));
        } while (lexer.accept(","));
    }
    lexer.expect(closing);
    return group;
}

Operand parse_single(Lexer& lexer, unsigned depth) {
    if (lexer.at("[")) {
        return parse_group(lexer, Kind::Address, "]", depth);
    }
    if (lexer.at("{")) {
        return parse_group(lexer, Kind::Vector, "}", depth);
    }
    if (lexer.at("(")) {
        return parse_group(lexer, Kind::List, ")", depth);
    }
    if (!lexer.at("-") && !lexer.at(Token::Kind::Number)) {
        return parse_name(lexer);
    }
    Operand number = parse_number(lexer);
    if (number.kind == Kind::Integer) {
        parse_offsets(lexer, number);
    }
    return number;
}

}  // namespace

Operand parse_operand(Lexer& lexer, unsigned depth) {
    Operand first = parse_single(lexer, depth);
    if (!lexer.accept("|")) {
        return first;
    }
    return {.kind = Kind::Pair, .place = first.place, .elements = {first, parse_name(lexer)}};
}

std::uint64_t parse_count(Lexer& lexer, std::string_view what, std::uint64_t max) {
    if (!lexer.at(Token::Kind::Number)) {
        lexer.fail_expecting(what);
    }
    const Operand number = parse_unsigned_number(lexer);
    if (number.kind != Kind::Integer || number.bits > max) {
        lexer.fail(number.place, fmt::format("{} must be a whole number up to {}", what, max));
    }
    return number.bits;
}

}  // namespace warpscope::ptx
