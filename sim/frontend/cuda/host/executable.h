// Host code as it is compiled. These plain steps define how many a program is counted to run.
#pragma once

#include "cuda/host/strip.h"

namespace warpscope::cuda {

struct Routine {
    /// A register that starts with an address.
    struct Address {
        std::uint32_t place = 0;
        std::uint32_t index = 0;
    };

    std::string name;
    std::string symbol;
    std::vector<ir::Parameter> parameters;
    bool is_kernel = false;
    bool is_library = false;  ///< With no steps, it is one of the runtime's own.

    std::vector<Step> steps;
    std::vector<Position> places;          ///< Of each step.
    std::vector<std::uint32_t> arguments;  ///< The registers that its calls pass.
    std::vector<Strip> strips;
    /// Registers hold the parameters, then these, and then what is computed.
    std::vector<std::uint64_t> constants;
    std::vector<Address> globals;
    std::vector<Address> locals;
    std::vector<ir::Slot> slots;
    std::uint32_t registers = 0;
};

struct Executable {
    std::vector<Routine> routines;  ///< By the function's index in the module.
    std::vector<ir::Global> globals;
    std::vector<std::uint32_t> initialisers;
    std::uint32_t main = 0;
    std::uint32_t exit = 0;
};

/// The address of routine 0. Those of the others follow.
inline constexpr std::uint64_t kFirstRoutine = 0x401000;

}  // namespace warpscope::cuda
