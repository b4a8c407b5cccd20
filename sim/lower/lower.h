// PTX text to machine code.
#pragma once

#include <string>
#include <string_view>

#include "lower/program.h"

namespace warpscope {

struct LowerOptions {
    /// Off, every PTX instruction is timed as written.
    bool optimise = true;
};

/// `text` is UTF-8. Throws InputError for broken or unsupported PTX.
Program lower_ptx(std::string_view text, const std::string& file, const LowerOptions& options);

}  // namespace warpscope
