// What a user can ask of the compiler.
#pragma once

#include <string>
#include <vector>

namespace warpscope::cuda {

/// Part of the error that a further source could mend.
inline constexpr const char* kNeverDefined =
    " is declared but never defined. If it is in another source file, add that (with --with on the "
    "command line), or #include it";

struct CompileOptions {
    std::vector<std::string> include_folders = {};
    std::vector<std::string> defines = {};       ///< NAME or NAME=VALUE.
    std::vector<std::string> more_sources = {};  ///< Each is a translation unit of its own.
    /// No branch becomes a select, and no loop is unrolled unless a pragma asks.
    bool keep_branches = false;
    /// Off, as with -O0, device code keeps its branches and loops, and its loads and stores as
    /// written.
    bool optimise = true;
    bool fast_math = false;   ///< As nvcc's --use_fast_math.
    bool host_code = true;    ///< Off, main is checked but not made ready to run.
    bool device_code = true;  ///< Off, kernels' bodies are skipped, for another compiler's PTX.
    /// Read first, as nvcc reads cuda_runtime.h. A fuzzer gets further with a smaller one.
    std::string prelude = "prelude.cuh";
    unsigned architecture = 860;  ///< The value of __CUDA_ARCH__.
    bool is_sm_90a = false;       ///< Hopper's own instructions, such as wgmma, may be used.
    /// Those of -arch and -gencode, such as 80, from which a GPU chooses. Empty for its own.
    std::vector<unsigned> capabilities = {};
    bool names_sm_90a = false;  ///< One of those is 90 with its suffix.
    unsigned register_cap = 0;  ///< As -maxrregcount. 0 for none.
};

}  // namespace warpscope::cuda
