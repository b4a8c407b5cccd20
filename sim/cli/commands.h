// The subcommands, once their arguments have been parsed. Each throws InputError for bad input.
#pragma once

#include <string>
#include <thread>
#include <vector>

#include "experiment/experiment.h"

namespace warpscope::cli {

inline constexpr int kExitBadInput = 2;
inline constexpr int kExitFault = 3;

struct Arguments {
    struct Study {
        std::vector<std::string> gpus = {"gtx480", "rtx3090"};
        std::string size = "full";
        std::string folder = "study";
        unsigned seeds = 10;
        unsigned jobs = std::max(std::thread::hardware_concurrency(), 1U);
    };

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
    std::vector<std::string> inputs;      ///< compare and study.
    std::vector<std::string> schedulers;  ///< Likewise: empty for all.
    std::string listed;                   ///< list.
    BlockNeeds block;                     ///< occupancy.
    Study study;
};

/// The request for one input, with the files that its program may read.
ExperimentRequest request_for(const Arguments& arguments, const std::string& input);

/// Each returns the exit status.
int run(const Arguments& arguments);
int compare(const Arguments& arguments);
int run_study(const Arguments& arguments);
int compile(const Arguments& arguments);
int list(const Arguments& arguments);
int occupancy(const Arguments& arguments);

}  // namespace warpscope::cli
