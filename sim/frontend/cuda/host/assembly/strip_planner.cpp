#include "cuda/host/assembly/strip_planner.h"

namespace warpscope::cuda {
namespace {

using ir::kNone;

class StripPlanner {
public:
    StripPlanner(const Turn& turn, const std::function<std::uint32_t(ir::Value)>& register_of)
        : nodes_(turn.nodes), register_of_(register_of), states_(nodes_.size()) {
        strip_.turn_steps = turn.steps;
    }

    std::optional<Strip> run() && {
        // Limits come first, since they spare the other passes work.
        for (const bool limits : {true, false}) {
            for (std::uint32_t id = 0; id < nodes_.size(); ++id) {
                const TurnNode& node = nodes_[id];
                if (node.is_needed &&
                    (node.pass && node.pass->role == Pass::Role::Limit) == limits) {
                    visit(id);
                }
            }
        }
        // A step of a recurrence costs what it would outside a strip.
        const bool repays = 3 * recurring_ <= 2 * planned_;
        return is_possible_ && repays ? std::optional(std::move(strip_)) : std::nullopt;
    }

private:
    struct State {
        std::uint32_t visited = kNone;
        std::uint32_t column = kNone;
        bool is_planned = false;
        bool is_spread = false;
    };

    static bool is_counter(const TurnNode& node) { return node.pass && node.value != kNone; }

    /// Tarjan's search for cycles (1972). Returns the earliest open node that it reaches.
    std::uint32_t visit(std::uint32_t id) {
        if (states_[id].visited != kNone) {
            return states_[id].is_planned ? kNone : states_[id].visited;
        }
        std::uint32_t earliest = states_[id].visited = visits_++;
        const auto first = static_cast<std::ptrdiff_t>(open_.size());
        open_.push_back(id);
        const TurnNode& node = nodes_[id];
        for (const std::uint32_t operand : node.operands) {
            earliest = std::min(earliest, visit(operand));
        }
        if (node.cell) {
            visit(node.cell->step.a);
        }
        if (node.pass && node.pass->mask != kNone) {
            earliest = std::min(earliest, visit(node.pass->mask));
        }
        if (earliest == states_[id].visited) {
            std::vector<std::uint32_t> group(open_.begin() + first, open_.end());
            open_.erase(open_.begin() + first, open_.end());
            std::ranges::sort(group);
            plan(group);
        }
        return earliest;
    }

    std::uint32_t column_of(std::uint32_t id) {
        if (states_[id].column == kNone) {
            states_[id].column = std::exchange(strip_.words, strip_.words + kColumnWords);
        }
        return states_[id].column;
    }

    /// Its column, with a word for every turn.
    std::uint32_t whole_column(std::uint32_t id) {
        const TurnNode& node = nodes_[id];
        if (node.pace != Pace::Uneven && !std::exchange(states_[id].is_spread, true)) {
            strip_.passes.push_back(
                {.role = Pass::Role::Spread,
                 .step = {.a = column_of(id), .number = static_cast<std::int64_t>(node.mask)},
                 .is_even = !node.pass});
        }
        return column_of(id);
    }

    Pass pass_of(std::uint32_t id) {
        const TurnNode& node = nodes_[id];
        Pass pass = node.pass.value_or(Pass());
        const bool stores = pass.role == Pass::Role::Store || pass.role == Pass::Role::Update;
        const bool is_access = stores || pass.role == Pass::Role::Load;
        pass.words = node.pace == Pace::Uneven ? 0 : 2;
        for (unsigned i = 0; i < node.operands.size(); ++i) {
            const bool needs_two = pass.words != 0 || pass.role == Pass::Role::Limit ||
                                   (is_access && pass.is_even && i == 0);
            pass.step.operand(i) =
                needs_two ? column_of(node.operands[i]) : whole_column(node.operands[i]);
        }
        pass.mask = pass.mask == kNone ? kNone : whole_column(pass.mask);
        if (pass.role != Pass::Role::Limit && pass.role != Pass::Role::Guard) {
            pass.step.result = column_of(id);
        }
        if (is_counter(node)) {
            pass.words = 1;
            ++pass.step.result;
        }
        strip_.accesses = is_access ? std::max(strip_.accesses, pass.access + 1) : strip_.accesses;
        strip_.draws += pass.role == Pass::Role::Draw ? 1 : 0;
        strip_.maths_calls += pass.role == Pass::Role::Maths ? 1 : 0;
        return pass;
    }

    Step carry_of(std::uint32_t phi) {
        return {code_of({}), column_of(phi) + 1, whole_column(nodes_[phi].operands[0])};
    }

    void plan_recurrence(const std::vector<std::uint32_t>& group) {
        Recurrence recurrence;
        for (const std::uint32_t id : group) {
            if (!nodes_[id].pass) {
                recurrence.carries.push_back(carry_of(id));
                continue;
            }
            const Pass pass = pass_of(id);
            is_possible_ = is_possible_ && pass.role == Pass::Role::Compute;
            // A step would fault, even in a turn that never comes.
            if (pass.form.can_divide_by_zero()) {
                is_possible_ =
                    is_possible_ && nodes_[nodes_[id].operands[1]].constant.value_or(0) != 0;
            }
            recurrence.operations.push_back(pass.step);
        }
        std::vector<Step>& steps = recurrence.steps = recurrence.operations;
        steps.insert(steps.end(), recurrence.carries.begin(), recurrence.carries.end());
        steps.push_back({.code = code_of({Shape::NextTurn}),
                         .number = -static_cast<std::int64_t>(steps.size())});
        recurring_ += recurrence.operations.size();
        strip_.passes.push_back(
            {.role = Pass::Role::Recur,
             .step = {.number = static_cast<std::int64_t>(strip_.recurrences.size())}});
        strip_.recurrences.push_back(std::move(recurrence));
    }

    void plan(const std::vector<std::uint32_t>& group) {
        for (const std::uint32_t id : group) {
            const TurnNode& node = nodes_[id];
            states_[id].is_planned = true;
            planned_ += node.pass ? 1 : 0;
            if (node.cell) {
                Pass& pass = strip_.passes.emplace_back(*node.cell);
                pass.step.a = column_of(pass.step.a);
                pass.step.result = column_of(id);
                strip_.accesses = std::max(strip_.accesses, pass.access + 1);
            } else if (node.value != kNone || !node.pass) {
                strip_.inputs.push_back({node.value == kNone ? kNone : register_of_(node.value),
                                         column_of(id), node.pace, node.mask});
            }
        }
        const TurnNode& node = nodes_[group[0]];
        if (group.size() > 1 || (!node.pass && node.operands == group)) {
            plan_recurrence(group);
        } else if (node.pass) {
            strip_.passes.push_back(pass_of(group[0]));
        } else if (node.pace == Pace::Uneven) {
            strip_.passes.push_back({.step = carry_of(group[0])});
        }
    }

    const std::vector<TurnNode>& nodes_;
    const std::function<std::uint32_t(ir::Value)>& register_of_;
    std::vector<State> states_;
    std::vector<std::uint32_t> open_;
    std::uint32_t visits_ = 0;
    std::size_t planned_ = 0;
    std::size_t recurring_ = 0;
    bool is_possible_ = true;
    Strip strip_ = {.words =
                        kColumnWords};  ///< Operands that a step lacks are in the first column.
};

}  // namespace

std::optional<Strip> plan_strip(const Turn& turn,
                                const std::function<std::uint32_t(ir::Value)>& register_of) {
    return StripPlanner(turn, register_of).run();
}

}  // namespace warpscope::cuda
