// CUDA C spells a flag and its data alike, so they are told apart by what is done with the value.
#include "functional/races/roles.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace warpscope {
namespace {

bool is_comparison(const Instruction& instruction) {
    return instruction.opcode == Opcode::Setp || instruction.opcode == Opcode::Set ||
           instruction.opcode == Opcode::Slct;
}

bool may_be_global(const Instruction& instruction) {
    return instruction.space == Space::Global || instruction.space == Space::Generic;
}

bool is_swap(const Instruction& instruction) {
    constexpr std::array kModes = {Mode::Exch, Mode::Cas, Mode::Min,
                                   Mode::Max,  Mode::And, Mode::Or};
    return instruction.opcode == Opcode::Atomic &&
           std::ranges::count(kModes, instruction.mode) != 0;
}

/// Two threads' own elements, as a reduction compares them. Neither is a flag.
bool compares_data(const std::vector<Instruction>& code, const KernelFlow& flow, Pc pc) {
    return std::all_of(code[pc].sources.begin(), code[pc].sources.begin() + 2, [&](Operand source) {
        const Pc load = flow.writer_of(pc, source);
        return load != kNoPc && code[load].opcode == Opcode::Load && code[load].is_volatile &&
               !flow.is_uniform(load, code[load].sources[0]);
    });
}

/// A value is listened to if it is compared, names what is read next, or is handed to the block.
/// A volatile load into a shared array is not: that is how partial sums are gathered.
std::vector<bool> find_listeners(const std::vector<Instruction>& code, const KernelFlow& flow) {
    const auto is_kept = [&](Pc pc) {
        return code[pc].opcode == Opcode::Store && code[pc].space != Space::Global;
    };
    const std::vector<bool> decides = flow.feeding([&](Pc pc) {
        return is_comparison(code[pc]) || code[pc].transfers_control() ||
               code[pc].opcode == Opcode::Load || code[pc].opcode == Opcode::Vote ||
               (is_kept(pc) &&
                (code[pc].space == Space::Local || flow.is_uniform(pc, code[pc].sources[0])));
    });
    const std::vector<bool> kept = flow.feeding(is_kept);
    const auto is_data = [&](Pc pc) {
        return flow.has_user(pc, [&](Pc user) {
            return is_comparison(code[user]) && compares_data(code, flow, user);
        });
    };
    std::vector<bool> listens(code.size());
    for (Pc pc = 0; pc < code.size(); ++pc) {
        const Instruction& instruction = code[pc];
        listens[pc] = (instruction.opcode == Opcode::Atomic && (decides[pc] || kept[pc])) ||
                      (instruction.opcode == Opcode::Load && instruction.ordered &&
                       ((decides[pc] && !is_data(pc)) || !instruction.is_volatile)) ||
                      instruction.tests_mbarrier();
    }
    return listens;
}

Role role_of_atomic(const Instruction& instruction) {
    if (instruction.scope != Scope::Device) {
        return instruction.scope == Scope::Block ? Role::BlockAtomic : Role::SystemAtomic;
    }
    return is_swap(instruction) ? Role::Swap : Role::Update;
}

/// A stale value does no harm to a read if an atomic on the same array has the last word. It does
/// once the value is written anywhere, unless a compare-and-swap checks it.
std::vector<bool> find_peeks(const std::vector<Instruction>& code, const KernelFlow& flow) {
    const std::vector<bool> checked =
        flow.written_by([&](Pc pc) { return is_swap(code[pc]) && code[pc].mode == Mode::Cas; });
    const std::vector<bool> escapes = flow.written_by([&](Pc pc) {
        return (code[pc].opcode == Opcode::Store && may_be_global(code[pc])) ||
               (code[pc].opcode == Opcode::Atomic && code[pc].mode == Mode::Exch);
    });
    std::map<std::tuple<Space, PointerSet, std::optional<std::uint32_t>>, std::vector<Pc>> by_array;
    for (Pc pc = 0; pc < code.size(); ++pc) {
        if (is_swap(code[pc])) {
            by_array[{code[pc].space, flow.pointers_of(pc), flow.array_of(pc)}].push_back(pc);
        }
    }
    std::vector<bool> peeks(code.size());
    for (const auto& entry : by_array) {
        const std::vector<Pc>& swaps = entry.second;
        const std::vector<bool> leads =
            flow.leading_to([&](Pc pc) { return std::ranges::binary_search(swaps, pc); });
        for (Pc pc = 0; pc < code.size(); ++pc) {
            peeks[pc] = peeks[pc] ||
                        (leads[pc] && code[pc].accesses_memory() && (checked[pc] || !escapes[pc]) &&
                         flow.may_share_an_array(pc, swaps[0]));
        }
    }
    return peeks;
}

/// Whether a test could come out otherwise for one of those writes. It cannot if it looks for
/// another value that the launch supplies, as a search looks for the nodes of its own level.
bool may_see(const std::vector<Instruction>& code, const KernelFlow& flow, Pc test,
             const std::vector<Pc>& marks) {
    static constexpr std::array kEqualities = {Compare::Eq, Compare::Ne, Compare::Equ,
                                               Compare::Neu};
    return flow.has_user(test, [&](Pc user) {
        const bool is_first = flow.writer_of(user, code[user].sources[0]) == test;
        const Operand other = code[user].sources[is_first ? 1 : 0];
        const bool is_equality = std::ranges::count(kEqualities, code[user].compare) != 0;
        return flow.is_immediate(other) || !flow.is_uniform(user, other) ||
               std::ranges::any_of(marks, [&](Pc mark) {
                   return is_equality &&
                          flow.are_one_value(user, other, mark, code[mark].sources[1]);
               });
    });
}

/// As in a level of breadth-first search: `if (level[v] < 0) level[v] = next`. Two threads that
/// both pass the test do what one would, so long as the kernel writes nothing but such single
/// values, and none that says which thread it was.
void find_marks(const std::vector<Instruction>& code, const KernelFlow& flow,
                std::vector<InstructionRoles>& roles) {
    std::vector<Pc> tests;
    std::vector<Pc> stores;
    for (Pc pc = 0; pc < code.size(); ++pc) {
        const Role role = may_be_global(code[pc]) ? roles[pc].global : Role::None;
        if (role == Role::Read &&
            !flow.has_user(pc, [&](Pc user) { return !is_comparison(code[user]); })) {
            tests.push_back(pc);
        } else if (role == Role::Write && flow.stores_one_value(pc)) {
            stores.push_back(pc);
        } else if (!is_in(role, kReads | set_of({Role::None}))) {
            return;
        }
    }
    const auto is_for_all = [&](Pc pc) { return flow.is_uniform(pc, code[pc].sources[0]); };
    const auto pairs_with = [&](const std::vector<Pc>& others, Pc pc) {
        return std::ranges::any_of(others,
                                   [&](Pc other) { return flow.have_one_address(other, pc); });
    };
    std::vector<Pc> marks;
    std::ranges::copy_if(stores, std::back_inserter(marks), [&](Pc pc) {
        return pairs_with(tests, pc) &&
               (!is_for_all(pc) || std::ranges::all_of(stores, is_for_all));
    });
    const auto picks_a_winner = [&](Pc pc) {
        return !is_for_all(pc) &&
               std::ranges::none_of(marks, [&](Pc mark) { return flow.have_one_index(mark, pc); });
    };
    if (std::ranges::any_of(stores, picks_a_winner)) {
        return;
    }
    for (const Pc pc : marks) {
        roles[pc].global = Role::Mark;
    }
    for (const Pc pc : tests) {
        if (pairs_with(marks, pc) || !may_see(code, flow, pc, marks)) {
            roles[pc].global = Role::Test;
        }
    }
}

void find_twins(const Kernel& kernel, std::vector<InstructionRoles>& roles) {
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, Pc> firsts;
    for (Pc pc = 0; pc < roles.size(); ++pc) {
        const InstructionSource& source = kernel.sources[pc];
        roles[pc].twin =
            is_in(roles[pc].shared, kReads) && !roles[pc].is_volatile
                ? firsts.try_emplace({source.file, source.line, source.column}, pc).first->second
                : pc;
    }
}

}  // namespace

KernelRoles::KernelRoles(const Kernel& kernel) : code(kernel.code.size()) {
    const KernelFlow flow(kernel);
    const std::vector<bool> listens = find_listeners(kernel.code, flow);
    const std::vector<bool> peeks = find_peeks(kernel.code, flow);
    const std::vector<std::uint32_t> spare = spare_bytes(kernel);
    const std::vector<bool> fenced = flow.just_after_fence();
    const bool waits = std::ranges::count(listens, true) != 0;
    const bool has_fence =
        std::ranges::count(kernel.code, Opcode::Fence, &Instruction::opcode) != 0;
    for (Pc pc = 0; pc < code.size(); ++pc) {
        const Instruction& instruction = kernel.code[pc];
        const Opcode opcode = instruction.opcode;
        Role role = Role::None;
        if (opcode == Opcode::Atomic) {
            role = role_of_atomic(instruction);
        } else if (opcode == Opcode::Load && instruction.ordered) {
            role = listens[pc] ? Role::Poll : Role::VolatileRead;
        } else if (opcode == Opcode::Load || opcode == Opcode::Texture ||
                   opcode == Opcode::CopyAsync) {
            role = peeks[pc] ? Role::Peek : Role::Read;
        } else if (opcode == Opcode::WarpgroupProduct) {
            role = Role::Read;
        } else if (opcode == Opcode::Store && instruction.is_volatile) {
            role = waits || has_fence ? Role::Signal : Role::VolatileWrite;
        } else if (opcode == Opcode::Store) {
            const bool is_flag = instruction.ordered || instruction.releases ||
                                 (waits && fenced[pc] && flow.stores_one_value(pc));
            role = is_flag ? Role::Signal : Role::Write;
        }
        // An SM keeps its own accesses in order, so a lock within a block works without a fence.
        const bool unlocks = role == Role::Signal || instruction.mode == Mode::Exch ||
                             (instruction.mode == Mode::Cas && !listens[pc]);
        const bool tells =
            opcode == Opcode::Mbarrier
                ? !listens[pc]
                : is_in(role, kStrongWrites) && (has_fence || unlocks || instruction.releases);
        const bool fences = (opcode == Opcode::Fence || instruction.releases) &&
                            opcode != Opcode::Mbarrier && instruction.scope != Scope::Block;
        code[pc] = {role,
                    opcode == Opcode::CopyAsync ? Role::Write : role,
                    instruction.ordered,
                    listens[pc],
                    waits && tells,
                    fences,
                    spare[pc]};
        if (opcode == Opcode::BulkCopy) {
            const Role writer = instruction.mode == Mode::None ? Role::Write : Role::Update;
            const bool stores = instruction.route == Route::Store;
            code[pc].global = stores ? writer : Role::Read;
            code[pc].shared = stores ? Role::Read : writer;
            written.insert(written.end(), stores ? 1 : 0, kAnyPointer);
        }
        if (role != Role::None && !is_in(role, kReads) && may_be_global(instruction) &&
            std::ranges::count(written, flow.pointers_of(pc)) == 0) {
            written.push_back(flow.pointers_of(pc));
        }
        publishes = publishes || fences || opcode == Opcode::ClusterBarrier;
        pairs_warps = pairs_warps || publishes || code[pc].tells_block ||
                      opcode == Opcode::WarpgroupProduct ||
                      (opcode == Opcode::Barrier && instruction.sources[1].present());
        meets = meets || (instruction.is_collective() && opcode != Opcode::Barrier);
    }
    find_marks(kernel.code, flow, code);
    find_twins(kernel, code);
}

}  // namespace warpscope
