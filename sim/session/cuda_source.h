// CUDA C to a program that the simulated GPU can run.
#pragma once

#include "cuda/epilogue.h"
#include "gpu/command_log.h"

namespace warpscope {

struct CompiledSource {
    std::shared_ptr<const cuda::Compilation> compilation;
    std::shared_ptr<const Program> program;
};

/// Errors in inline PTX are reported at their CUDA line too. Throws InputError.
CompiledSource compile_for(const GpuConfig& config, std::string_view bytes, const std::string& path,
                           cuda::CompileOptions options, const FileReader& read_file,
                           const cuda::Epilogue& epilogue = {});

}  // namespace warpscope
