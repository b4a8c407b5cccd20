// Which of a kernel's inputs can change where its threads go, and what they access.
#pragma once

#include <cstddef>
#include <vector>

#include "isa/program.h"

namespace warpscope {

struct SteeringInputs {
    /// A mask over the parameters' bytes. The others only enter the values that it computes.
    std::vector<std::byte> parameters;
    bool memory = false;

    void archive(auto& keep) { keep(parameters, memory); }
};

SteeringInputs find_steering_inputs(const Kernel& kernel);

}  // namespace warpscope
