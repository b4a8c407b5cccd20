// CUDA C to PTX, and to code for the host's interpreter.
#pragma once

#include <map>
#include <memory>

#include "cuda/ir/ir.h"
#include "cuda/options.h"
#include "support/paths.h"

namespace warpscope::cuda {

struct Executable;

struct KernelSignature {
    std::string symbol;
    std::string name;
    std::vector<ir::Parameter> parameters;
};

struct Compilation {
    std::string ptx;
    /// By line of `ptx`, from 1: the shared or local array that the access there must stay within.
    std::map<std::uint32_t, std::string> arrays_by_line;
    std::vector<KernelSignature> kernels;
    /// By symbol, the kind of number in each variable of the device, shared ones too.
    std::map<std::string, std::string> elements = {};
    std::shared_ptr<const Executable> host;  ///< Null if there is no main, or it was not asked for.
    std::vector<Diagnostic> remarks;         ///< Warnings and notes, in the order of their lines.
    std::shared_ptr<const Sources> sources;
};

/// `bytes` are the file as it was saved. Headers come from `read_file`. Throws InputError, which
/// for errors in the program is a CompileError.
Compilation compile(std::string_view bytes, const std::string& path, const CompileOptions& options,
                    const FileReader& read_file);

}  // namespace warpscope::cuda
