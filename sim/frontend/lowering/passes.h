// What ptxas does to PTX that matters for timing. None of it changes a value.
#pragma once

#include "lowering/ir.h"
#include "lowering/lower.h"

namespace warpscope::ir {

/// Turns parameters, launch sizes and other constants into operands, and drops unused
/// results.
void fold_constants(Function& function, const Kernel& kernel);

/// Turns an operation that repeats an earlier one of its block into a move. Part of
/// `fold_constants`.
void reuse_results(Function& function);

/// Joins what is one instruction on a GPU: a product or a shift with the sum that uses it, and the
/// sum of a register and a constant with the access that it addresses. Part of `fold_constants`.
void fuse_operations(Function& function);

/// Has instructions on halves read them where they lie. Part of `fold_constants`.
void choose_halves(Function& function);

/// Makes one instruction of two that `computes_one_half`. Follow it with `fold_constants`.
void pair_halves(Function& function);
bool computes_one_half(const Operation& operation);

/// Turns loads from fixed places in constant memory into operands. Follow it with `fold_constants`.
void fold_constant_memory(Function& function, const Program& program);

/// As `reuse_results`, and for loads from shared memory too.
void reuse_loads(Function& function);

/// Drops the branches that go to the next instruction.
void drop_idle_jumps(Function& function);
void straighten_jumps(Function& function);
void hoist_invariants(Function& function);
void unroll_loops(Function& function);
void widen_accesses(Function& function, const Kernel& kernel, const ArraysByLine& arrays);
void mark_atomics(Function& function, std::uint32_t capability);
void expand_sequences(Function& function);

/// Adds the steps by which ptxas makes up for a form of mma that the chip lacks.
void emulate_products(Function& function, std::uint32_t capability);
void predicate_branches(Function& function);

/// Reorders each basic block so that loads start early and their latencies overlap. `rows_for` is
/// told the fewest rows that the kernel can do with, and says how many it may take.
void schedule(Function& function, const std::function<unsigned(unsigned)>& rows_for);

/// Gives both sides of a move one register wherever their values never conflict.
void coalesce_moves(Function& function);
/// Moves values to local memory until at most `rows` are live at once, as far as that can be done.
void spill_registers(Function& function, std::uint32_t rows, Kernel& kernel);

/// Sets `polls` on each branch that depends on an atomic, an mbarrier or a volatile load.
void mark_polling_branches(Function& function);

}  // namespace warpscope::ir
