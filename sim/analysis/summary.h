// Puts a launch into words and rounded figures.
#pragma once

#include "analysis/metrics.h"
#include "gpu/gpu.h"
#include "reports/summary.h"

namespace warpscope {

/// A functional run has no rows about time. The findings are left to the caller.
Summary summarise(const LaunchResult& launch, const GpuConfig& config, bool functional);
/// Of a finished run: the cycles in which some kernel ran. Shared ones count once.
Cycle cycles_with_kernels(const Gpu& gpu);
/// All launches of a finished run together, with the occupancy limits of the first.
Summary summarise_run(const Gpu& gpu);
/// Those that a summary has only if the run gave cause, as they would be if it gave none.
std::vector<SummaryRow> rows_left_out();

}  // namespace warpscope
