// The subcommands, once their arguments have been parsed. Each throws InputError for bad input.
#pragma once

#include <string>
#include <vector>

#include "experiment/experiment.h"

namespace warpscope::cli {

inline constexpr int kExitBadInput = 2;
inline constexpr int kExitFault = 3;

struct Arguments {
    ExperimentRequest request;
    bool json = false;
    std::vector<std::string> dumps;       ///< run: BUFFER=FILE.
    std::string dram_trace;               ///< run: a path.
    std::vector<std::string> inputs;      ///< compare.
    std::vector<std::string> schedulers;  ///< compare: empty for all.
    std::string listed;                   ///< list.
    BlockNeeds block;                     ///< occupancy.
};

/// Each returns the exit status.
int run(const Arguments& arguments);
int compare(const Arguments& arguments);
int list(const Arguments& arguments);
int occupancy(const Arguments& arguments);

}  // namespace warpscope::cli
