#include "lowering/lower.h"

#include <algorithm>

#include "lowering/control_flow.h"
#include "lowering/emit.h"
#include "lowering/limits.h"
#include "lowering/liveness.h"
#include "lowering/notes.h"
#include "lowering/passes.h"
#include "lowering/translate.h"
#include "ptx/demangle.h"
#include "ptx/parser.h"
#include "support/text.h"

namespace warpscope {
namespace {

/// Inlining can multiply a small file, so the module's kernels share one limit.
constexpr std::size_t kMaxInlinedInstructions = 4 * ptx::kMaxInstructions;

/// Where it has room, ptxas leaves about this many empty, to align pairs and to avoid banks.
constexpr std::uint32_t kLooseRegisters = 3;
constexpr std::uint32_t kRowsForEachReload = 16;
/// CUDA 13's ptxas raises a lower cap to this.
constexpr std::uint32_t kLeastRegisterCap = 24;

std::uint32_t rows_within(std::uint32_t registers) {
    return std::max(registers, ir::kReservedRegisters + 1) - ir::kReservedRegisters;
}

/// The GPU's limit, .maxnreg, and what launch bounds leave for each thread. As in ptxas, either of
/// those takes the place of the cap, even if it allows more.
std::uint32_t register_limit(const ptx::Function& entry, const LowerOptions& options) {
    if (options.register_cap != 0 && entry.max_registers == 0 && entry.max_threads == 0) {
        return std::min(options.max_registers, std::max(options.register_cap, kLeastRegisterCap));
    }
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

/// With setmaxnreg some warps take registers from others, and the block holds no more than before.
std::uint32_t raised_limit(const ir::Function& function, std::uint32_t limit,
                           const LowerOptions& options) {
    for (const ir::Operation& operation : function.code) {
        if (operation.form.mode == Mode::SetRegisters) {
            limit = std::max(limit, static_cast<std::uint32_t>(operation.form.offset));
        }
    }
    return std::min(limit, options.max_registers);
}

/// ptxas adds registers to those that a kernel needs, for as long as they cost no warps, up to 32
/// or to a share of its own. The figures are fitted to `ptxas -v`.
std::uint32_t register_target(std::uint32_t needed, const LowerOptions& options) {
    constexpr std::uint32_t kThreadsToAStep = 4 * kWarpSize;
    // Between these a step costs few warps, and is worth taking for loads in flight.
    const std::uint32_t least = needed + (needed > 36 && needed < 68 ? 12 : 4);
    const std::uint32_t most = std::max(needed + 16, 32U) + needed / 8;
    const std::uint32_t fitting =
        options.sm_registers / round_up(least, 8U) / kThreadsToAStep * kThreadsToAStep;
    const std::uint32_t threads = std::clamp(fitting, kWarpSize, options.sm_threads);
    return std::clamp(options.sm_registers / threads / 8 * 8, least, most);
}

/// Returns the registers that it aimed at, which are `target` unless that is 0.
std::uint32_t optimise(ir::Function& function, const Program& program, const Kernel& kernel,
                       const LowerOptions& options, bool keep_branches, std::uint32_t limit,
                       std::uint32_t target) {
    ir::fold_constants(function, kernel);
    if (options.machine_code) {
        ir::fold_constant_memory(function, program);
        ir::fold_constants(function, kernel);
        if (!keep_branches) {
            ir::hoist_invariants(function);
            ir::coalesce_moves(function);
            ir::straighten_jumps(function);
            ir::unroll_loops(function);
            ir::fold_constants(function, kernel);
        }
        ir::emulate_products(function, options.compute_capability);
        if (!keep_branches) {
            ir::reuse_loads(function);
            ir::widen_accesses(function, kernel, options.arrays_by_line);
            ir::pair_halves(function);
        }
        ir::mark_atomics(function, options.compute_capability);
        ir::expand_sequences(function);
    }
    ir::coalesce_moves(function);
    if (options.machine_code && !keep_branches) {
        ir::predicate_branches(function);
        ir::fold_constants(function, kernel);
    }
    ir::schedule(function, [&](unsigned rows) {
        target = std::min(
            limit, target != 0 ? target : register_target(rows + ir::kReservedRegisters, options));
        return rows_within(target);
    });
    return target;
}

/// Some rows are kept free, so that values can be on their way back before they are wanted.
void spill(ir::Function& function, std::uint32_t rows, const LowerOptions& options,
           Kernel& kernel) {
    const bool reorders = options.optimise && options.machine_code;
    ir::spill_registers(function, reorders ? rows - rows / kRowsForEachReload : rows, kernel);
    if (reorders) {
        ir::schedule(function, [rows](unsigned /*needed*/) { return rows; });
    }
}

Kernel lower_kernel(ModuleContext& module, const Program& program, const ptx::Function& entry,
                    const LowerOptions& options, const PtxasNotes& notes) {
    Kernel kernel;
    kernel.name = entry.name;
    kernel.source_name = ptx::source_name_of(entry.name);
    kernel.max_threads = entry.max_threads;
    kernel.required_block = entry.required_block;
    kernel.required_cluster = entry.required_cluster;
    kernel.needs_cluster = entry.needs_cluster;
    kernel.max_cluster_blocks = entry.max_cluster_blocks;
    const std::uint32_t limit = register_limit(entry, options);
    const auto noted = notes.registers.find(entry.name);
    const std::uint32_t given =
        noted != notes.registers.end() && notes.capability == options.compute_capability
            ? noted->second
            : 0;
    try {
        ir::Function function = translate(module, entry, options.stack_bytes, kernel);
        if (module.compute_capability != 0) {
            check_kernel_storage(module.module, entry, kernel, options.compute_capability);
        }
        const std::uint32_t raised = raised_limit(function, limit, options);
        const std::uint32_t rows = rows_within(raised);
        const std::uint32_t target =
            options.optimise ? optimise(function, program, kernel, options, notes.keep_branches,
                                        raised, raised == limit ? given : 0)
                             : 0;
        ir::mark_polling_branches(function);
        if (ir::peak_rows(function) > rows) {
            spill(function, rows, options, kernel);
        }
        ir::set_reconvergence_points(function);
        ir::emit(function, options, kernel);
        kernel.registers =
            std::max(kernel.registers, std::min(kernel.registers + kLooseRegisters, target));
    } catch (const ir::Unsupported& error) {
        kernel.unsupported = error;
        kernel.code.clear();
        kernel.sources.clear();
    }
    kernel.registers = std::min(given != 0 ? given : kernel.registers, limit);
    return kernel;
}

void link_arrays(Kernel& kernel, const ArraysByLine& arrays_by_line) {
    for (std::size_t pc = 0; pc < kernel.code.size(); ++pc) {
        const Instruction& instruction = kernel.code[pc];
        InstructionSource& source = kernel.sources[pc];
        const bool is_private =
            instruction.accesses_memory() &&
            (instruction.space == Space::Shared || instruction.space == Space::Local);
        const auto name = arrays_by_line.find(source.ptx_line);
        if (!is_private || name == arrays_by_line.end() ||
            (instruction.space == Space::Local && kernel.spill_bytes != 0)) {
            continue;
        }
        const std::vector<Array>& arrays =
            instruction.space == Space::Shared ? kernel.shared_arrays : kernel.local_arrays;
        const auto array = std::ranges::find(arrays, name->second, &Array::name);
        if (array != arrays.end()) {
            source.array = static_cast<std::uint32_t>(array - arrays.begin());
        }
    }
    // What follows a '$' only keeps the names apart.
    for (std::vector<Array>* arrays : {&kernel.shared_arrays, &kernel.local_arrays}) {
        for (Array& array : *arrays) {
            array.name.resize(std::min(array.name.find('$', 1), array.name.size()));
        }
    }
}

}  // namespace

Program lower_ptx(std::string_view text, const std::string& file, const LowerOptions& options) {
    const ptx::Module module = ptx::parse(text, file);
    const std::uint32_t checked_for = options.checks_limits ? options.compute_capability : 0;
    if (checked_for != 0 && options.is_one_source) {
        check_constant_memory(module);
    }
    Program program;
    program.files.push_back(printable(file));
    program.target = module.target;
    CallGraph calls(module);
    ModuleStorage globals(module, calls, program);
    ModuleContext context = {module, calls, globals, checked_for};
    for (const auto& [name, variable] : module.variables) {
        if (options.unused_variables && (variable.space == ptx::StateSpace::Global ||
                                         variable.space == ptx::StateSpace::Constant)) {
            globals.variable_index(variable, variable.place);
        }
    }
    const PtxasNotes notes = PtxasNotes::read(text);
    LowerOptions capped = options;
    capped.register_cap = options.register_cap != 0 ? options.register_cap : notes.register_cap;
    for (const ptx::Function& function : module.functions) {
        if (!function.is_kernel || !function.has_body) {
            continue;
        }
        program.kernels.push_back(lower_kernel(context, program, function, capped, notes));
        link_arrays(program.kernels.back(), options.arrays_by_line);
        if (context.instructions > kMaxInlinedInstructions) {
            throw InputError(module.where(function.place),
                             "with their calls inlined, the kernels have more than " +
                                 counted(kMaxInlinedInstructions, "instruction"));
        }
    }
    return program;
}

}  // namespace warpscope
