#include "lower/lower.h"

#include <algorithm>

#include "base/text.h"
#include "lower/control_flow.h"
#include "lower/emit.h"
#include "lower/passes.h"
#include "lower/translate.h"
#include "ptx/demangle.h"
#include "ptx/parser.h"

namespace warpscope {
namespace {

/// Inlining can multiply a small file, so the module's kernels share one limit.
constexpr std::size_t kMaxInlinedInstructions = 4 * ptx::kMaxInstructions;

Kernel lower_kernel(const ptx::Module& module, const ptx::Function& entry, ModuleStorage& globals,
                    const LowerOptions& options, std::size_t& instructions) {
    Kernel kernel;
    kernel.name = entry.name;
    kernel.source_name = ptx::source_name_of(entry.name);
    kernel.max_threads = entry.max_threads;
    try {
        ir::Function function = translate(module, entry, globals, kernel, instructions);
        if (options.optimise) {
            ir::fold_constants(function, kernel);
            ir::coalesce_moves(function);
            ir::hoist_loads(function);
        }
        ir::set_reconvergence_points(function);
        ir::emit(function, options.optimise, kernel);
    } catch (const ir::Unsupported& error) {
        kernel.unsupported = error;
        kernel.code.clear();
        kernel.sources.clear();
    }
    if (entry.max_registers != 0) {
        kernel.registers = std::min(kernel.registers, entry.max_registers);
    }
    return kernel;
}

}  // namespace

Program lower_ptx(std::string_view text, const std::string& file, const LowerOptions& options) {
    const ptx::Module module = ptx::parse(text, file);
    Program program;
    program.files.push_back(printable(file));
    ModuleStorage globals(module, program);
    std::size_t instructions = 0;
    for (const ptx::Function& function : module.functions) {
        if (!function.is_kernel || !function.has_body) {
            continue;
        }
        program.kernels.push_back(lower_kernel(module, function, globals, options, instructions));
        if (instructions > kMaxInlinedInstructions) {
            throw InputError(module.where(function.place),
                             "with their calls inlined, the kernels have more than " +
                                 counted(kMaxInlinedInstructions, "instruction"));
        }
    }
    return program;
}

}  // namespace warpscope
