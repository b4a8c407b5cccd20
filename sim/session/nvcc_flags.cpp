#include "session/nvcc_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/presets.h"
#include "cuda/way_round.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

using cuda::CompileOptions;

constexpr auto kCapabilities =
    std::to_array<unsigned>({10, 11, 12, 13, 20, 21, 30, 32, 35, 37,  50,  52,  53,  60,  61, 62,
                             70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121});

/// Of sm_80, compute_80 or sm_90a.
unsigned capability_named(std::string_view name) {
    if (name.starts_with("sm_") || name.starts_with("compute_")) {
        std::string_view digits = name.substr(name.find('_') + 1);
        const bool is_specific = digits.ends_with('a') || digits.ends_with('f');
        digits.remove_suffix(is_specific ? 1 : 0);
        const unsigned capability = parse_integer<unsigned>(digits).value_or(0);
        if (std::ranges::count(kCapabilities, capability) != 0 &&
            (!is_specific || capability >= 90)) {
            return capability;
        }
    }
    throw InputError(
        {}, "unknown architecture " + quote(name) + "; write one as sm_80, compute_80 or native");
}

void add_capability(std::string_view name, CompileOptions& options) {
    options.capabilities.push_back(capability_named(name));
    options.names_sm_90a = options.names_sm_90a || name.ends_with("_90a");
}

void set_architecture(std::string_view name, CompileOptions& options) {
    options.capabilities.clear();
    options.names_sm_90a = false;
    if (name != "native" && name != "all" && name != "all-major") {
        add_capability(name, options);
    }
}

void add_architecture(std::string_view value, CompileOptions& options) {
    constexpr std::string_view kKey = "arch=";
    for (const std::string_view part : split(value, ',')) {
        if (part.starts_with(kKey)) {
            add_capability(part.substr(kKey.size()), options);
            return;
        }
    }
    throw InputError({},
                     "-gencode takes arch=compute_80,code=sm_80 or the like, not " + quote(value));
}

void set_level(std::string_view value, CompileOptions& options) {
    const std::optional<unsigned> level = parse_integer<unsigned>(value);
    if (!level) {
        throw InputError({}, "-O takes a level from 0 to 3, not " + quote(value));
    }
    options.optimise = *level != 0;
}

void set_register_cap(std::string_view value, CompileOptions& options) {
    const std::optional<unsigned> cap = parse_integer<unsigned>(value);
    if (!cap) {
        throw InputError({}, "-maxrregcount takes a whole number, not " + quote(value));
    }
    options.register_cap = *cap;
}

void add_include_folder(std::string_view value, CompileOptions& options) {
    options.include_folders.emplace_back(value);
}

void add_define(std::string_view value, CompileOptions& options) {
    options.defines.emplace_back(value);
}

void set_fast_math(std::string_view /*value*/, CompileOptions& options) {
    options.fast_math = true;
}

void set_device_debug(std::string_view /*value*/, CompileOptions& options) {
    options.optimise = false;
}

using FlagUse = NvccFlag::Use;

constexpr auto kNvccFlags = std::to_array<NvccFlag>({
    {"-I", "--include-path", "DIR", FlagUse::Obeyed,
     "Look for headers in this folder; may be repeated", add_include_folder},
    {"-D", "--define-macro", "NAME[=VALUE]", FlagUse::Obeyed, "Define a macro; may be repeated",
     add_define},
    {"-O", "--optimize", "LEVEL", FlagUse::Obeyed,
     "-O0 leaves kernels unoptimised; 1 to 3 are all the default", set_level},
    {"-use_fast_math", "--use_fast_math", "", FlagUse::Obeyed,
     "Quicker and less exact float arithmetic", set_fast_math},
    {"-maxrregcount", "--maxrregcount", "N", FlagUse::Obeyed,
     "The most registers for a thread of a kernel with no launch bounds", set_register_cap},
    {"-arch", "--gpu-architecture", "sm_NN", FlagUse::Obeyed,
     "Sets __CUDA_ARCH__ (default the GPU's own)", set_architecture},
    {"-gencode", "--generate-code", "SPEC", FlagUse::Obeyed, "", add_architecture},
    {"-G", "--device-debug", "", FlagUse::Obeyed, "", set_device_debug},
    {"-code", "--gpu-code", "CODE"},
    {"-cudart", "--cudart", "KIND"},
    {"-expt-extended-lambda", "--expt-extended-lambda", ""},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", ""},
    {"-extended-lambda", "--extended-lambda", ""},
    {"-g", "--debug", ""},
    {"-L", "--library-path", "DIR"},
    {"-l", "--library", "NAME"},
    {"-lineinfo", "--generate-line-info", ""},
    {"-m64", "--m64", ""},
    {"-rdc", "--relocatable-device-code", "true|false"},
    {"-std", "--std", "DIALECT"},
    {"-w", "--disable-warnings", ""},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", ""},
    {"-ccbin", "--compiler-bindir", "PATH", FlagUse::NvccOnly},
    {"-fmad", "--fmad", "true|false", FlagUse::NvccOnly},
    {"-ftz", "--ftz", "true|false", FlagUse::NvccOnly},
    {"-include", "--pre-include", "FILE", FlagUse::NvccOnly},
    {"-isystem", "--system-include", "DIR", FlagUse::NvccOnly},
    {"-prec-div", "--prec-div", "true|false", FlagUse::NvccOnly},
    {"-prec-sqrt", "--prec-sqrt", "true|false", FlagUse::NvccOnly},
    {"-U", "--undefine-macro", "NAME", FlagUse::NvccOnly},
    {"-Xcompiler", "--compiler-options", "OPTIONS", FlagUse::NvccOnly},
    {"-Xlinker", "--linker-options", "OPTIONS", FlagUse::NvccOnly},
    {"-Xptxas", "--ptxas-options", "OPTIONS", FlagUse::Never},
});

/// The oldest that would do.
std::string preset_with(unsigned capability) {
    std::pair<unsigned, std::string> best = {~0U, ""};
    for (const std::string& name : preset_names()) {
        const unsigned own = load_preset(name).chip.compute_capability;
        if (own >= capability && own <= best.first && name != "mini") {
            best = {own, name};
        }
    }
    return best.second;
}

}  // namespace

std::span<const NvccFlag> nvcc_flags() {
    return kNvccFlags;
}

std::vector<std::string> architecture_names() {
    std::vector<std::string> names = {"native"};
    for (const unsigned capability : kCapabilities) {
        names.push_back(fmt::format("sm_{}", capability));
    }
    return names;
}

GivenFlag read_nvcc_flag(std::span<const std::string> words, std::size_t& at) {
    const std::string& word = words[at];
    const std::string name = word.substr(0, word.find('='));
    for (const NvccFlag& flag : kNvccFlags) {
        if (name != flag.short_name && name != flag.long_name) {
            continue;
        }
        const bool is_joined = name.size() < word.size();
        if (flag.value.empty() && is_joined) {
            throw InputError({}, name + " takes no value");
        }
        if (flag.value.empty() || is_joined) {
            return {&flag, is_joined ? word.substr(name.size() + 1) : ""};
        }
        if (++at == words.size()) {
            throw InputError({}, fmt::format("{0} needs a value: {0} {1}", name, flag.value));
        }
        return {&flag, words[at]};
    }
    // The value of a flag of one letter may follow it at once.
    for (const NvccFlag& flag : kNvccFlags) {
        if (flag.short_name.size() == 2 && !flag.value.empty() &&
            word.starts_with(flag.short_name)) {
            return {&flag, word.substr(2)};
        }
    }
    return {};
}

void obey(const GivenFlag& given, CompileOptions& options, bool is_for_nvcc) {
    const NvccFlag& flag = *given.flag;
    if (flag.use == FlagUse::Never) {
        throw InputError({},
                         fmt::format("{} is not supported, since ptxas is not run; leave it out",
                                     flag.short_name));
    }
    if (flag.use == FlagUse::NvccOnly && !is_for_nvcc) {
        throw InputError({},
                         fmt::format("{} is not supported. {}", flag.short_name, cuda::kWayRound));
    }
    if (flag.obey != nullptr) {
        flag.obey(given.value, options);
    }
}

void obey_nvcc_flags(std::span<const std::string> words, CompileOptions& options) {
    for (std::size_t at = 0; at < words.size(); ++at) {
        const GivenFlag given = read_nvcc_flag(words, at);
        if (given.flag == nullptr) {
            std::vector<std::string> names;
            names.reserve(kNvccFlags.size());
            for (const NvccFlag& flag : kNvccFlags) {
                names.emplace_back(flag.short_name);
            }
            throw InputError(
                {}, unknown_name("compiler flag", words[at].substr(0, words[at].find('=')), names));
        }
        obey(given, options);
    }
}

unsigned capability_for(const GpuConfig& config, const CompileOptions& options) {
    const unsigned own = config.chip.compute_capability;
    unsigned best = options.capabilities.empty() ? own : 0;
    for (const unsigned asked : options.capabilities) {
        best = asked <= own ? std::max(best, asked) : best;
    }
    if (best != 0) {
        return best;
    }
    const unsigned least = std::ranges::min(options.capabilities);
    const std::string preset = preset_with(least);
    throw InputError(
        {},
        fmt::format("code for sm_{} does not run on {}, whose compute capability is {}.{}. "
                    "Compile for sm_{}{}",
                    least, config.name, own / 10, own % 10, named_capability(own),
                    preset.empty() ? "; no preset is that new" : ", or choose the GPU " + preset));
}

bool is_for_sm_90a(const GpuConfig& config, const CompileOptions& options) {
    return config.chip.compute_capability == 90 &&
           (options.capabilities.empty() || options.names_sm_90a);
}

unsigned named_capability(unsigned capability) {
    return *(std::ranges::upper_bound(kCapabilities, std::max(capability, kCapabilities[0])) - 1);
}

}  // namespace warpscope
