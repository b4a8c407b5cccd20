// Twice as much of one part of the GPU, and what a launch might gain from it.
#pragma once

#include "analysis/cost_model.h"

namespace warpscope {

struct Upgrade {
    /// What to run, or why there is no need.
    struct Prospect {
        GpuConfig config;
        WhatIf what_if = {};
        double estimated_cycles = 0;  ///< Without the launch's latency.
        const char* useless_since = nullptr;
    };

    const char* part;
    const char* label;
    Prospect (*prospect)(const LaunchResult&, const CostModel&, const GpuConfig&);
};

extern const std::array<Upgrade, 4> kUpgrades;

}  // namespace warpscope
