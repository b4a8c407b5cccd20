// Arithmetic on a strip's columns, in loops that the compiler vectorises.
#pragma once

#include "cuda/host/step.h"

namespace warpscope::cuda {

/// A Compute or a Rare, for each turn. Dividing by zero gives any value.
void compute_column(const Step& step, Word* words, std::uint32_t turns);
/// Likewise, where every turn has the same b.
void compute_column_by_one_value(const Step& step, Word* words, std::uint32_t turns);
/// Makes the words from the third on go at the pace of the first two.
void spread_column(Word* column, Word mask, std::uint32_t turns);
/// `turns` if none does.
std::uint32_t first_unlike(const Word* column, Word value, std::uint32_t turns);
/// The sums before each turn, which start from `before[0]`, and after it. Fails if one is a NaN.
bool sum_column(ir::Kind kind, const Word* terms, Word* before, Word* after, std::uint32_t turns);

}  // namespace warpscope::cuda
