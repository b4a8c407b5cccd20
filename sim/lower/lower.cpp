#include "lower/lower.h"

#include <algorithm>

#include "base/text.h"
#include "lower/control_flow.h"
#include "lower/emit.h"
#include "lower/liveness.h"
#include "lower/passes.h"
#include "lower/translate.h"
#include "ptx/demangle.h"
#include "ptx/parser.h"

namespace warpscope {
namespace {

/// Inlining can multiply a small file, so the module's kernels share one limit.
constexpr std::size_t kMaxInlinedInstructions = 4 * ptx::kMaxInstructions;

/// The GPU's limit, .maxnreg, and what launch bounds leave for each thread.
std::uint32_t register_limit(const ptx::Function& entry, const LowerOptions& options) {
    std::uint32_t limit =
        std::min(options.max_registers, entry.max_registers == 0 ? ~0U : entry.max_registers);
    if (entry.max_threads != 0) {
        const std::uint32_t threads =
            round_up(entry.max_threads, kWarpSize) * std::max(entry.min_blocks, 1U);
        // Bounds that no SM could meet are ignored, as ptxas ignores them.
        const std::uint32_t share = options.sm_registers / threads / 8 * 8;
        limit = share >= 16 ? std::min(limit, share) : limit;
    }
    return limit;
}

/// ptxas hoists as far as 32 registers allow, since a full SM has that many for each thread. Where
/// a kernel needs more anyway it adds a few, but never so many that they spill.
void optimise(ir::Function& function, const Kernel& kernel, std::uint32_t rows) {
    constexpr std::uint32_t kFreeRows = 32 - ir::kReservedRegisters;
    ir::fold_constants(function, kernel);
    ir::coalesce_moves(function);
    const std::vector<ir::Operation> in_order = function.code;
    const std::uint32_t needed = ir::peak_rows(function);
    const std::uint32_t allowed = std::min(rows, needed + 4 <= kFreeRows ? kFreeRows : needed + 16);
    for (const unsigned most_ahead : {24, 16, 8, 3}) {
        ir::hoist_loads(function, most_ahead);
        if (ir::peak_rows(function) <= allowed) {
            return;
        }
        function.code = in_order;
    }
}

Kernel lower_kernel(ModuleContext& module, const ptx::Function& entry,
                    const LowerOptions& options) {
    Kernel kernel;
    kernel.name = entry.name;
    kernel.source_name = ptx::source_name_of(entry.name);
    kernel.max_threads = entry.max_threads;
    const std::uint32_t limit = register_limit(entry, options);
    const std::uint32_t rows = std::max(limit, ir::kReservedRegisters + 1) - ir::kReservedRegisters;
    try {
        ir::Function function = translate(module, entry, options.stack_bytes, kernel);
        if (options.optimise) {
            optimise(function, kernel, rows);
        }
        ir::mark_polling_branches(function);
        if (ir::peak_rows(function) > rows) {
            ir::spill_registers(function, rows, kernel);
        }
        ir::set_reconvergence_points(function);
        ir::emit(function, options, kernel);
    } catch (const ir::Unsupported& error) {
        kernel.unsupported = error;
        kernel.code.clear();
        kernel.sources.clear();
    }
    kernel.registers = std::min(kernel.registers, limit);
    return kernel;
}

}  // namespace

Program lower_ptx(std::string_view text, const std::string& file, const LowerOptions& options) {
    const ptx::Module module = ptx::parse(text, file);
    Program program;
    program.files.push_back(printable(file));
    CallGraph calls(module);
    ModuleStorage globals(module, calls, program);
    ModuleContext context = {module, calls, globals};
    for (const ptx::Function& function : module.functions) {
        if (!function.is_kernel || !function.has_body) {
            continue;
        }
        program.kernels.push_back(lower_kernel(context, function, options));
        if (context.instructions > kMaxInlinedInstructions) {
            throw InputError(module.where(function.place),
                             "with their calls inlined, the kernels have more than " +
                                 counted(kMaxInlinedInstructions, "instruction"));
        }
    }
    return program;
}

}  // namespace warpscope
