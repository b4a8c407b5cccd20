#include "functional/branch_flow.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "isa/successors.h"

namespace warpscope {
namespace {

/// Follows marks forwards. A set of them has one for each row, each predicate and local memory.
class MarkFlow {
public:
    MarkFlow(const Kernel& kernel, const std::function<bool(const Instruction&)>& is_source,
             std::vector<bool> constant_rows = {}, bool follows_shared = false)
        : kernel_(kernel),
          is_source_(is_source),
          constant_rows_(std::move(constant_rows)),
          follows_shared_(follows_shared),
          memory_(kernel.register_rows + kernel.predicates),
          found_(kernel.code.size()) {}

    std::vector<bool> run() {
        if (!kernel_.code.empty()) {
            merge(0, Marks(memory_ + 1));
        }
        while (!open_.empty()) {
            const Pc start = *open_.begin();
            open_.erase(start);
            follow(start, known_[start]);
        }
        return found_;
    }

    /// Once it has run.
    bool has_marked_access() const { return has_marked_access_; }

private:
    using Marks = std::vector<bool>;

    template <class Visit>
    void for_each_place(std::span<const Operand> operands, Visit visit) const {
        for (const Operand operand : operands) {
            if (operand.kind == Operand::Kind::Predicate) {
                visit(kernel_.register_rows + operand.index);
            }
            for (unsigned row = 0; operand.kind == Operand::Kind::Register && row < operand.rows;
                 ++row) {
                visit(operand.index + row);
            }
        }
    }

    bool is_followed(const Instruction& instruction, Opcode opcode) const {
        return instruction.opcode == opcode &&
               (instruction.space == Space::Local || instruction.space == Space::Generic ||
                (follows_shared_ && instruction.space == Space::Shared));
    }

    bool has_mark(std::span<const Operand> operands, const Marks& marks) const {
        bool is_marked = false;
        for_each_place(operands, [&](std::uint32_t place) { is_marked |= marks[place]; });
        return is_marked || std::ranges::any_of(operands, [&](Operand operand) {
                   return operand.kind == Operand::Kind::Constant &&
                          operand.index < constant_rows_.size() && constant_rows_[operand.index];
               });
    }

    bool is_marked_access(const Instruction& instruction, const Marks& marks) const {
        const bool has_value =
            instruction.opcode == Opcode::Store || instruction.opcode == Opcode::Atomic;
        return instruction.traits().latency == OpcodeTraits::Latency::Queued &&
               (has_mark({&instruction.guard, 1}, marks) ||
                has_mark({instruction.sources.data(), has_value ? 1 : instruction.sources.size()},
                         marks));
    }

    bool reads(const Instruction& instruction, const Marks& marks) const {
        return is_source_(instruction) ||
               (is_followed(instruction, Opcode::Load) && marks[memory_]) ||
               has_mark({&instruction.guard, 1}, marks) || has_mark(instruction.sources, marks) ||
               (instruction.multiplies_matrices() &&
                has_mark(kernel_.operand_lists[instruction.target].sources, marks));
    }

    void write(const Instruction& instruction, bool is_marked, Marks& marks) const {
        if (!is_marked && instruction.guard.index != kAlways.index) {
            return;
        }
        const auto set = [&](std::uint32_t place) { marks[place] = is_marked; };
        for_each_place(instruction.destinations, set);
        if (instruction.multiplies_matrices()) {
            for_each_place(kernel_.operand_lists[instruction.target].destinations, set);
        }
        if (is_marked && is_followed(instruction, Opcode::Store)) {
            marks[memory_] = true;
        }
    }

    void merge(Pc pc, const Marks& marks) {
        auto [entry, has_grown] = known_.try_emplace(pc, marks);
        for (std::uint32_t place = 0; place <= memory_; ++place) {
            if (marks[place] && !entry->second[place]) {
                entry->second[place] = has_grown = true;
            }
        }
        if (has_grown) {
            open_.insert(pc);
        }
    }

    /// As far as the next branch.
    void follow(Pc pc, Marks marks) {
        for (; !kernel_.code[pc].transfers_control(); ++pc) {
            has_marked_access_ |= is_marked_access(kernel_.code[pc], marks);
            write(kernel_.code[pc], reads(kernel_.code[pc], marks), marks);
        }
        const Instruction& branch = kernel_.code[pc];
        for_each_successor(kernel_, pc, [&](Pc next) { merge(next, marks); });
        const bool is_marked = has_mark(
            {branch.opcode == Opcode::Jump ? branch.sources.data() : &branch.guard, 1}, marks);
        if (!is_marked || !is_conditional(branch) || found_[pc]) {
            return;
        }
        found_[pc] = true;
        if (branch.reconvergence != kNoPc) {
            Marks written(memory_ + 1);
            for (const Pc member : branch_region(kernel_, pc)) {
                write(kernel_.code[member], true, written);
            }
            merge(branch.reconvergence, written);
        }
    }

    const Kernel& kernel_;
    const std::function<bool(const Instruction&)>& is_source_;
    std::vector<bool> constant_rows_;
    bool follows_shared_;
    bool has_marked_access_ = false;
    std::uint32_t memory_;
    std::map<Pc, Marks> known_;
    std::set<Pc> open_;
    std::vector<bool> found_;
};

}  // namespace

std::vector<Pc> branch_region(const Kernel& kernel, Pc branch) {
    std::vector<Pc> region;
    std::vector<bool> seen(kernel.code.size());
    const auto follow = [&](Pc from) {
        for_each_successor(kernel, from, [&](Pc next) {
            if (next != kernel.code[branch].reconvergence && !seen[next]) {
                seen[next] = true;
                region.push_back(next);
            }
        });
    };
    follow(branch);
    for (std::size_t followed = 0; followed < region.size();) {
        follow(region[followed++]);
    }
    return region;
}

std::vector<bool> dependent_branches(const Kernel& kernel,
                                     const std::function<bool(const Instruction&)>& is_source) {
    return MarkFlow(kernel, is_source).run();
}

bool steers_kernel(const Kernel& kernel, const std::function<bool(const Instruction&)>& is_source,
                   std::vector<bool> constant_rows) {
    MarkFlow flow(kernel, is_source, std::move(constant_rows), true);
    const std::vector<bool> branches = flow.run();
    return flow.has_marked_access() ||
           std::find(branches.begin(), branches.end(), true) != branches.end();
}

}  // namespace warpscope
