// nvcc's flags, as nvcc spells them. The command line, the window and the API all read them here.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/gpu_config.h"
#include "cuda/options.h"

namespace warpscope {

struct NvccFlag {
    enum class Use : std::uint8_t {
        Obeyed,
        Harmless,  ///< It asks for what our compiler does anyway.
        NvccOnly,  ///< It may change a result, so it is refused unless nvcc does the compiling.
        Never,     ///< It is for ptxas, which does not run in either case.
    };

    std::string_view short_name;  ///< With its dash.
    std::string_view long_name;
    std::string_view value;  ///< What it takes, as help names it. Empty if nothing.
    Use use = Use::Harmless;
    std::string_view help = {};
    void (*obey)(std::string_view value, cuda::CompileOptions& options) = nullptr;
};

struct GivenFlag {
    const NvccFlag* flag = nullptr;  ///< Null if the word is no flag of nvcc's that is known here.
    std::string value = {};
};

std::span<const NvccFlag> nvcc_flags();
/// The values of -arch, for completion.
std::vector<std::string> architecture_names();

// These throw InputError.

/// Reads the flag at `at`, which moves on if the value is the next word.
GivenFlag read_nvcc_flag(std::span<const std::string> words, std::size_t& at);
void obey(const GivenFlag& given, cuda::CompileOptions& options, bool is_for_nvcc = false);
/// Every word must be a flag or its value.
void obey_nvcc_flags(std::span<const std::string> words, cuda::CompileOptions& options);

/// The compute capability that code is compiled for: the newest of those asked that the GPU runs.
unsigned capability_for(const GpuConfig& config, const cuda::CompileOptions& options);
/// A GPU of compute capability 9.0 gets all its instructions, unless the flags ask for fewer.
bool is_for_sm_90a(const GpuConfig& config, const cuda::CompileOptions& options);
/// The newest that nvcc has ever had a name for and that is no newer than this.
unsigned named_capability(unsigned capability);

}  // namespace warpscope
