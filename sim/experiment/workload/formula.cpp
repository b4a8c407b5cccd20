#include "experiment/workload/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"

namespace warpscope {
namespace {

using Node = Formula::Node;

/// Also bounds the depth of the recursion.
constexpr std::size_t kMaxLength = 500;

struct Operator {
    std::string_view text;
    int precedence;
    char code;
};

// Longer spellings come before their prefixes.
constexpr std::array<Operator, 16> kOperators = {{
    {"<<", 6, 'L'},
    {">>", 6, 'R'},
    {"<=", 5, 'l'},
    {">=", 5, 'g'},
    {"==", 4, '='},
    {"!=", 4, '!'},
    {"<", 5, '<'},
    {">", 5, '>'},
    {"*", 8, '*'},
    {"/", 8, '/'},
    {"%", 8, '%'},
    {"+", 7, '+'},
    {"-", 7, '-'},
    {"&", 3, '&'},
    {"^", 2, '^'},
    {"|", 1, '|'},
}};

bool is_one_of(char code, std::string_view codes) {
    return codes.find(code) != std::string_view::npos;
}
bool is_comparison(char code) {
    return is_one_of(code, "lg=!<>");
}

/// State `steps` of the generator of Numerical Recipes, whose state 0 is 1.
std::uint32_t lcg(std::uint32_t steps) {
    std::uint32_t state = 1;
    for (std::uint32_t factor = 1664525, term = 1013904223; steps != 0; steps >>= 1) {
        state = (steps & 1) != 0 ? state * factor + term : state;
        term *= factor + 1;
        factor *= factor;
    }
    return state;
}

class Parser {
public:
    Parser(std::string_view text, const SourceLocation& where, std::vector<Node>& nodes)
        : rest_(text),
          where_(where),
          nodes_(nodes),
          real_previous_(text.find('.') != std::string_view::npos) {
        if (text.size() > kMaxLength) {
            throw InputError(where, fmt::format("a formula has at most {} characters", kMaxLength));
        }
    }

    void parse() {
        conditional();
        if (!trim(rest_).empty()) {
            fail("an operator");
        }
    }

private:
    [[noreturn]] void fail(std::string_view wanted) const {
        throw InputError(where_, fmt::format("the formula needs {} at {}", wanted,
                                             trim(rest_).empty() ? "its end" : quote(trim(rest_))));
    }

    bool accept(std::string_view text) {
        rest_ = trim(rest_);
        const bool present = rest_.starts_with(text);
        rest_.remove_prefix(present ? text.size() : 0);
        return present;
    }

    std::size_t conditional_before(std::string_view closing) {
        const std::size_t node = conditional();
        if (!accept(closing)) {
            fail(quote(closing));
        }
        return node;
    }

    std::size_t add(const Node& node) {
        nodes_.push_back(node);
        return nodes_.size() - 1;
    }

    bool either_real(std::size_t a, std::size_t b) const {
        return nodes_[a].is_real || nodes_[b].is_real;
    }

    void require_whole(std::size_t a, std::size_t b, std::string_view user) const {
        if (either_real(a, b)) {
            throw InputError(where_,
                             fmt::format("in a formula, {} takes whole numbers", quote(user)));
        }
    }

    std::size_t conditional() {
        const std::size_t test = binary(1);
        if (!accept("?")) {
            return test;
        }
        require_whole(test, test, "?");
        const std::size_t yes = conditional_before(":");
        const std::size_t no = conditional();
        return add(
            {.operation = '?', .is_real = either_real(yes, no), .operands = {test, yes, no}});
    }

    std::size_t binary(int least_precedence) {
        for (std::size_t left = primary();;) {
            rest_ = trim(rest_);
            const auto found = std::ranges::find_if(
                kOperators, [this](const Operator& o) { return rest_.starts_with(o.text); });
            if (found == kOperators.end() || found->precedence < least_precedence) {
                return left;
            }
            accept(found->text);
            const std::size_t right = binary(found->precedence + 1);
            if (is_one_of(found->code, "LR%&^|")) {
                require_whole(left, right, found->text);
            }
            left = add({.operation = found->code,
                        .is_real = either_real(left, right) && !is_comparison(found->code),
                        .operands = {left, right}});
        }
    }

    std::size_t primary() {
        if (accept("(")) {
            return conditional_before(")");
        }
        if (accept("-")) {
            const std::size_t zero = add({.operation = 'n'});
            const std::size_t value = primary();
            return add(
                {.operation = '-', .is_real = nodes_[value].is_real, .operands = {zero, value}});
        }
        if (accept("lcg(")) {
            const std::size_t steps = conditional_before(")");
            require_whole(steps, steps, "lcg");
            return add({.operation = 'r', .operands = {steps}});
        }
        if (accept("previous")) {
            return add({.operation = 'p', .is_real = real_previous_});
        }
        return accept("i") ? add({.operation = 'i'}) : number();
    }

    std::size_t number() {
        const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789."));
        const std::optional<Number> value = parse_number(digits);
        const bool is_real = digits.find('.') != std::string_view::npos;
        if (!value || (!is_real && !std::holds_alternative<std::int64_t>(*value))) {
            fail("a number, i, previous or lcg(n)");
        }
        rest_.remove_prefix(digits.size());
        return is_real ? add({.operation = 'n', .is_real = true, .real = std::get<double>(*value)})
                       : add({.operation = 'n', .whole = std::get<std::int64_t>(*value)});
    }

    std::string_view rest_;
    const SourceLocation& where_;
    std::vector<Node>& nodes_;
    bool real_previous_;  ///< `previous` has a fraction if any number in the formula has one.
};

}  // namespace

Formula::Formula(std::string_view text, SourceLocation where) : where_(std::move(where)) {
    Parser(text, where_, nodes_).parse();
}

Number Formula::next() {
    const std::size_t root = nodes_.size() - 1;
    if (nodes_[root].is_real) {
        previous_real_ = real(root);
        ++index_;
        return previous_real_;
    }
    previous_whole_ = whole(root);
    previous_real_ = static_cast<double>(previous_whole_);
    ++index_;
    return previous_whole_;
}

double Formula::real(std::size_t index) const {
    const Node& node = nodes_[index];
    if (!node.is_real) {
        return static_cast<double>(whole(index));
    }
    const auto [a, b, c] = node.operands;
    switch (node.operation) {
        case 'n': return node.real;
        case 'p': return previous_real_;
        case '?': return real(whole(a) != 0 ? b : c);
        case '+': return real(a) + real(b);
        case '-': return real(a) - real(b);
        case '*': return real(a) * real(b);
        default: return real(a) / real(b);
    }
}

std::int64_t Formula::whole(std::size_t index) const {
    const Node& node = nodes_[index];
    const auto [a, b, c] = node.operands;
    switch (node.operation) {
        case 'n': return node.whole;
        case 'i': return index_;
        case 'p': return previous_whole_;
        case 'r': return lcg(static_cast<std::uint32_t>(whole(a)));
        case '?': return whole(whole(a) != 0 ? b : c);
        case 'l':
        case 'g':
        case '=':
        case '!':
        case '<':
        case '>': return compare(node);
        default: {
            const std::int64_t left = whole(a);
            return integer_operation(node.operation, left, whole(b));
        }
    }
}

std::int64_t Formula::compare(const Node& node) const {
    const auto [a, b, unused] = node.operands;
    const std::partial_ordering order =
        nodes_[a].is_real || nodes_[b].is_real ? real(a) <=> real(b) : whole(a) <=> whole(b);
    const std::string_view holds_for =
        std::is_lt(order) ? "<l!" : (std::is_gt(order) ? ">g!" : (std::is_eq(order) ? "=lg" : "!"));
    return is_one_of(node.operation, holds_for) ? 1 : 0;
}

std::int64_t Formula::integer_operation(char operation, std::int64_t a, std::int64_t b) const {
    const auto wrapped = [](std::uint64_t value) { return static_cast<std::int64_t>(value); };
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    const bool shifts = operation == 'L' || operation == 'R';
    if (shifts ? y > 63 : b == 0 && (operation == '/' || operation == '%')) {
        throw InputError(where_, fmt::format("the formula {} by {} at i = {}",
                                             shifts ? "shifts" : "divides", b, index_));
    }
    switch (operation) {
        case '+': return wrapped(x + y);
        case '-': return wrapped(x - y);
        case '*': return wrapped(x * y);
        case '/': return b == -1 ? wrapped(0 - x) : a / b;
        case '%': return b == -1 ? 0 : a % b;
        case 'L': return wrapped(x << y);
        case 'R': return a >> y;
        case '&': return a & b;
        case '^': return a ^ b;
        default: return a | b;
    }
}

}  // namespace warpscope
