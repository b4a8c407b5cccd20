// Why a launch or a whole run is slow, and what to change, the most rewarding first.
#pragma once

#include <map>
#include <vector>

#include "analysis/causes.h"
#include "reports/summary.h"

namespace warpscope {

/// A cause that would gain less is not shown.
inline constexpr double kLeastGain = 1.05;

/// Those of one launch. None while the link holds it up, since the model knows nothing of that.
std::vector<Cause> causes_of(const LaunchResult& launch, const Gpu& gpu,
                             const Experiment* experiment);

/// A whole run's causes. Repeated launches share one, with what it would save in all of them.
struct Suspects {
    /// Without an experiment, whose sources it reads, a declaration's line is that of its first
    /// use. `projected` is a launch that is under way, as it would end.
    Suspects(const Gpu& gpu, const Experiment* experiment, const LaunchResult* projected = nullptr);

    /// In the kernels' cycles, or for copies in the whole run's.
    double speedup_of(const Cause& cause) const;
    std::vector<Finding> findings(const Gpu& gpu) const;

    std::vector<Cause> causes;
    std::map<const Kernel*, double> kernel_cycles;
    double all_kernel_cycles = 0;
    double run_cycles = 0;
    std::optional<LaunchResult> longest;  ///< Of the kernel that takes most of the time.
};

/// The cycles that a launch was measured to save, by rule.
using Savings = std::map<std::string, double>;

std::vector<Finding> find_findings(const LaunchResult& launch, const Gpu& gpu,
                                   const Experiment* experiment, const Savings& measured = {});

/// What is said of a run.
struct Explanation {
    Verdict verdict;
    std::map<std::uint32_t, Savings> by_launch = {};  ///< By its number.
};

/// With estimates alone.
inline Explanation estimate(const Gpu& gpu, const Experiment* experiment) {
    return {{Suspects(gpu, experiment).findings(gpu)}};
}

}  // namespace warpscope
