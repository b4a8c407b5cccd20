// An expression in C's syntax that gives each element of a buffer from its index.
#pragma once

#include <string_view>
#include <vector>

#include "base/error.h"
#include "experiment/workload/element.h"

namespace warpscope {

/// Knows `i`, `previous` (the element before, or 0) and `lcg(n)`. As in C, arithmetic is on 64-bit
/// integers until a number with a decimal point takes part. Every failure is an InputError.
class Formula {
public:
    Formula(std::string_view text, SourceLocation where);

    /// Elements must be asked for in order.
    Number next();

    struct Node {
        char operation = 0;
        bool is_real = false;
        std::int64_t whole = 0;
        double real = 0;
        std::array<std::size_t, 3> operands = {};
    };

private:
    std::int64_t whole(std::size_t index) const;
    double real(std::size_t index) const;
    std::int64_t compare(const Node& node) const;
    std::int64_t integer_operation(char operation, std::int64_t a, std::int64_t b) const;

    SourceLocation where_;
    std::vector<Node> nodes_;  ///< The last is the whole expression.
    std::int64_t index_ = 0;
    std::int64_t previous_whole_ = 0;
    double previous_real_ = 0;
};

}  // namespace warpscope
