// Filling the launch form in from a kernel, and reading what it then says.
#pragma once

#include "cuda/launch/launch.h"
#include "viewer/protocol/launch_form.h"

namespace warpscope {

/// One reading, made in the compiler's epilogue. It keeps what was typed and still applies.
struct FormReading {
    /// Leaves `form` fit to be shown, even if it throws InputError. A file with no kernel leaves
    /// its list of them empty.
    void read(cuda::Unit& unit);

    LaunchForm form;
    std::string number_type;  ///< The guess for a template's types.

    std::string instance = {};  ///< For a template, its arguments, such as "T = float, N = 64".
    bool has_guessed_type = false;
    cuda::LaunchValues values = {};
};

}  // namespace warpscope
