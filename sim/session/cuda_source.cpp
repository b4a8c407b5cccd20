#include "session/cuda_source.h"

#include "lowering/notes.h"
#include "session/nvcc_flags.h"
#include "support/text.h"

namespace warpscope {
namespace {

/// Moves an error in the generated PTX to the source line that the last .loc before it names. For
/// one in a kernel's head, it is the first .loc of the body.
InputError at_source(const InputError& error, const cuda::Compilation& compilation) {
    cuda::Position place;
    std::uint32_t lines_read = 0;
    for (const std::string_view line : split(compilation.ptx, '\n')) {
        if (lines_read++ >= error.where().line && place.line != 0) {
            break;
        }
        place = line.find(".entry ") == line.npos ? place : cuda::Position();
        const std::vector<std::string_view> words = split(line, ' ');
        const auto number = [&](std::size_t i) {
            return parse_integer<std::uint32_t>(words[i]).value_or(0);
        };
        if (words.size() == 4 && words[0] == "\t.loc" &&
            number(1) - 1 < compilation.sources->files().size()) {
            place = {number(2), static_cast<std::uint16_t>(number(3)),
                     static_cast<std::uint16_t>(number(1) - 1)};
        }
    }
    return {compilation.sources->locate(place), error.cause()};
}

}  // namespace

CompiledSource compile_for(const GpuConfig& config, std::string_view bytes, const std::string& path,
                           cuda::CompileOptions options, const FileReader& read_file,
                           const cuda::Epilogue& epilogue) {
    options.architecture = 10 * capability_for(config, options);
    options.is_sm_90a = is_for_sm_90a(config, options);
    const auto compilation = std::make_shared<cuda::Compilation>(
        cuda::compile(bytes, path, options, read_file, epilogue));
    if (!options.device_code) {
        return {compilation, nullptr};
    }
    compilation->ptx +=
        PtxasNotes{options.register_cap, options.keep_branches || !options.optimise}.text();
    LowerOptions lowering = lower_options(config);
    lowering.unused_variables = compilation->host != nullptr;
    lowering.is_one_source = false;  // The compiler has checked each.
    lowering.arrays_by_line = compilation->arrays_by_line;
    try {
        const auto program =
            std::make_shared<Program>(lower_ptx(compilation->ptx, path + ".ptx", lowering));
        for (Kernel& kernel : program->kernels) {
            if (kernel.unsupported) {
                kernel.unsupported = at_source(*kernel.unsupported, *compilation);
            }
        }
        return {compilation, program};
    } catch (const InputError& error) {
        throw at_source(error, *compilation);
    }
}

}  // namespace warpscope
