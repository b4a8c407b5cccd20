// Experiments whose files live in memory.
#pragma once

#include <map>
#include <string>

#include "experiment/experiment.h"

namespace warpscope::test {

using Files = std::map<std::string, std::string>;

inline FileReader reader_of(const Files& files) {
    return [files](const std::string& path) {
        if (!files.contains(path)) {
            throw InputError({path}, "no such file");
        }
        return files.at(path);
    };
}

inline Gpu finished(const Experiment& experiment) {
    Gpu gpu = experiment.start();
    gpu.run();
    return gpu;
}

}  // namespace warpscope::test
