// From what a user chose (an input, a GPU, settings) to something that can run.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gpu/gpu.h"

namespace warpscope {

/// Returns a file's bytes, or throws InputError. The core itself never touches a file system.
using FileReader = std::function<std::string(const std::string& path)>;

struct ExperimentRequest {
    std::string input;                  ///< A built-in example's name, or a workload file's path.
    std::string gpu = "rtx3090";        ///< A preset's name, or a file's path.
    std::vector<std::string> set = {};  ///< KEY=VALUE.
    RunOptions options = {};
};

struct Buffer {
    std::string name;
    Address address = 0;
    Bytes bytes = 0;
};

struct Experiment {
    std::shared_ptr<const CommandLog> log;
    RunOptions options;
    std::vector<Buffer> buffers;

    Gpu start() const { return {log, options}; }
};

/// Throws InputError. Without a reader, only built-in examples and presets can be named.
Experiment prepare_experiment(const ExperimentRequest& request, const FileReader& read_file = {});

struct ExampleInfo {
    std::string name;
    std::string summary;
};

std::vector<ExampleInfo> list_examples();

}  // namespace warpscope
