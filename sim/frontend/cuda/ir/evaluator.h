// Runs code at compile time, for constant expressions and the initial values of globals.
#pragma once

#include <functional>
#include <optional>

#include "cuda/ir/ir.h"

namespace warpscope::cuda::ir {

struct Evaluation {
    Module& module;
    std::function<void(std::uint32_t)> define;  ///< Compiles a function that has no body yet.
    std::uint64_t& steps;                       ///< Over the whole compilation.
    bool calls_maths = false;  ///< Whether pow, exp and their kin count as constant.
};

/// What `function` returns, or nothing if that is known only when the program runs.
std::optional<std::uint64_t> evaluate(const Evaluation& evaluation, const Function& function);

/// Runs `function`, which writes the global, and keeps what it wrote as the initial value.
bool evaluate_initialiser(const Evaluation& evaluation, const Function& function,
                          std::uint32_t global);

}  // namespace warpscope::cuda::ir
