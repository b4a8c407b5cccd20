// The costs that a programmer can take away from a run, each with what that would gain.
#pragma once

#include "analysis/cost_model.h"
#include "session/experiment.h"

namespace warpscope {

struct Cause {
    std::string rule;
    SourceLocation where;
    std::string evidence;  ///< One sentence.
    std::string advice;
    std::string lesson;   ///< Empty if none is about it.
    WhatIf what_if = {};  ///< None if no run can take it away.
    double saved_cycles = 0;
    const Kernel* kernel = nullptr;  ///< Null if it lies in the copies.
    bool measured = false;
    bool is_shared = false;     ///< With other kernels.
    bool spans_copies = false;  ///< The launches that it would join have copies between them.
};

/// False for a command of a capture, of a native program or of the window's launch form.
inline bool is_in_source(const SourceLocation& where) {
    return where.line != 0 && (is_cuda_source(where.file) || has_extension(where.file, ".toml") ||
                               has_extension(where.file, ".py"));
}

/// The launch's own line if that is known, and otherwise its kernel's first.
SourceLocation place_of_launch(const LaunchResult& launch);

/// With an experiment, a cause has the source's names, and one in a declaration has that line.
std::vector<Cause> find_causes(const LaunchResult& launch, const CostModel& model,
                               const GpuConfig& config, const Experiment* experiment);

}  // namespace warpscope
