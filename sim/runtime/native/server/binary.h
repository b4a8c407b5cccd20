// What a program's ELF headers say about how it uses CUDA.
#pragma once

#include <string>
#include <vector>

namespace warpscope::native {

struct Binary {
    std::vector<std::string> libraries;  ///< Those that it names.
    std::vector<std::string> imports;    ///< The symbols that it takes from them.
    bool has_kernels = false;

    bool needs(std::string_view prefix) const;
};

/// A script, or a file that cannot be read, has none of these.
Binary inspect_binary(const std::string& path);

/// Throws InputError, with the fix, if our runtime cannot stand in for CUDA's.
void require_drop_in(const Binary& binary, const std::string& path);

}  // namespace warpscope::native
