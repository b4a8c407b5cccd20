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
    std::string trace;                    ///< run: a path.
    std::vector<std::string> files;       ///< What a program may read.
    std::string standard_input;           ///< A path.
    std::string output_folder;            ///< run: where the files that a program writes go.
    std::string output;                   ///< compile: a path.
    bool quiet = false;                   ///< run.
    std::vector<std::string> inputs;      ///< compare.
    std::vector<std::string> schedulers;  ///< compare: empty for all.
    std::string listed;                   ///< list.
    BlockNeeds block;                     ///< occupancy.
};

/// The request for one input, with the files that its program may read.
ExperimentRequest request_for(const Arguments& arguments, const std::string& input);

/// Each returns the exit status.
int run(const Arguments& arguments);
int compare(const Arguments& arguments);
int compile(const Arguments& arguments);
int list(const Arguments& arguments);
int occupancy(const Arguments& arguments);

}  // namespace warpscope::cli
