// The optimiser's passes. Those that return a bool say whether they changed anything.
#pragma once

#include <functional>
#include <set>

#include "cuda/optimise/graph.h"

namespace warpscope::cuda::ir {

struct Context {
    Module& module;
    Sources& sources;
    bool on_device = false;
    bool keep_branches = false;
    bool keep_accesses = false;  ///< No load is reused or moved, and no address is rewritten.

    /// Tells the user what happened to a kernel's code.
    void note(Position where, const char* message) const {
        if (on_device) {
            sources.remark(Diagnostic::Level::Note, where, message);
        }
    }
};

/// Drops unreachable blocks, decided branches and needless phis, and joins what is left.
bool tidy_blocks(Function& function, const Context& context);
/// Returns the instructions that it removed.
std::vector<Value> remove_dead_code(Function& function);
/// Makes the accesses to each part of a local variable agree in size, so that it can be promoted.
bool slice_slots(Function& function);
/// Turns the parts of local variables into values.
bool promote_slots(Function& function, const Context& context);
/// The reverse, for the values that cross a loop's edges, so that its blocks can be copied freely.
/// No loop may lie within another.
void demote_loops(Function& function, const std::vector<const Loop*>& loops);
/// Folds, numbers values, and reuses what memory is known to hold.
bool simplify(Function& function, const Context& context);
bool inline_calls(Function& function, const Context& context,
                  const std::function<bool(std::uint32_t)>& is_wanted);

/// Turns branches round a little arithmetic into selects.
bool predicate_branches(Function& function, const Context& context);
void hoist_invariants(Function& function, const Context& context);
bool remove_dead_loops(Function& function, const Context& context);
/// The headers of the loops whose counters alone keep a local array out of registers.
std::set<BlockId> loops_over_arrays(const Function& function);
bool unroll_fully(Function& function, const Context& context);
void unroll_partly(Function& function, const Context& context);
/// Gives each address that advances evenly a pointer of its own.
void reduce_addresses(Function& function);
void chain_addresses(Function& function);

/// Gives each access the state space that its address must lie in. Shared addresses become 32-bit.
void assign_spaces(Function& function, const Context& context);
void expand_divisions(Function& function);
void vectorise_accesses(Function& function, const Context& context);

/// How many instructions use each value.
std::vector<std::uint32_t> count_uses(const Function& function);

/// A "+" operand of an asm, whose input and output should have one register.
struct Tie {
    Value statement = kNone;
    std::size_t argument = 0;
    Value output = kNone;  ///< The statement itself, or a Result in its block.
};
/// Inserts the copies that phis need. Returns, for each value, the value whose register it shares.
std::vector<Value> leave_ssa(Function& function, std::span<const Tie> ties = {});

/// Whether it may run where the source would not have run it.
bool is_safe_to_speculate(const Function& function, const Instruction& instruction);

}  // namespace warpscope::cuda::ir
