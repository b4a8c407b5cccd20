// A phi shares a register with each argument whose life does not overlap its own. The rest are
// copied. An asm's tied operands are joined by the same rule.
#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "cuda/optimise/passes.h"

namespace warpscope::cuda::ir {
namespace {

/// Copies before a branch cost the other way their time and their registers.
constexpr std::size_t kMostBeforeBranch = 7;

class Coalescer {
public:
    Coalescer(Function& function, std::span<const Tie> ties)
        : function_(function),
          ties_(ties),
          graph_(function),
          names_(function.values.size()),
          positions_(function.values.size()) {
        std::iota(names_.begin(), names_.end(), 0);
        for (const Tie& tie : ties) {
            tie_of_[tie.output] = &tie;
        }
    }

    std::vector<Value> run() && {
        find_lives();
        for (const Tie& tie : ties_) {
            try_join(tie.output, function_[tie.statement].arguments[tie.argument]);
        }
        // Back edges first, since a copy there would run in every turn.
        for (const bool back : {true, false}) {
            for (const BlockId block : graph_.order()) {
                for (const Value phi : function_.phis(block)) {
                    for (std::size_t i = 0; i < function_[phi].blocks.size(); ++i) {
                        if (graph_.dominates(block, function_[phi].blocks[i]) == back) {
                            try_join(phi, function_[phi].arguments[i]);
                        }
                    }
                }
            }
        }
        for (const BlockId block : graph_.order()) {
            const auto ways = function_.terminator(block).blocks;
            std::vector<std::pair<Moves, bool>> edges;
            for (std::size_t i = 0; i < ways.size(); ++i) {
                Moves moves = moves_on(block, ways[i]);
                // The copies for leaving a loop must not run in every turn.
                const bool is_cheap =
                    moves.size() <= kMostBeforeBranch || graph_.dominates(ways[i], block);
                const bool in_place =
                    ways.size() == 1 || (is_cheap && !graph_.dominates(ways[1 - i], block) &&
                                         spares_other_way(moves, block, ways[1 - i]));
                edges.emplace_back(std::move(moves), in_place);
            }
            for (std::size_t i = 0; i < ways.size(); ++i) {
                if (!edges[i].first.empty()) {
                    insert_copies(edges[i].second ? block : split_edge(function_, block, ways[i]),
                                  std::move(edges[i].first));
                }
            }
        }
        return std::move(names_);
    }

private:
    struct Life {
        std::unordered_set<BlockId> in;
        std::unordered_set<BlockId> out;
        std::unordered_map<BlockId, std::uint32_t> last_use;
    };
    /// Values that share a register, under each block in which they are made or live.
    using Group = std::unordered_map<BlockId, std::vector<Value>>;
    /// Each is a phi and its argument.
    using Moves = std::vector<std::pair<Value, Value>>;

    /// An asm or a vector load may write its outputs before it has read its inputs. A pure asm is
    /// one instruction.
    bool may_share(Value value) const {
        const Instruction& made = function_[value];
        return tie_of_.contains(value) ||
               (!made.is_leaf() && made.op != Op::Result && (made.op != Op::Asm || made.is_pure));
    }

    /// A tied output may share only with its own input, of all its statement's operands.
    bool is_other_operand(Value value, const Tie& tie) const {
        if (const auto own = tie_of_.find(value);
            own != tie_of_.end() && own->second->statement == tie.statement) {
            return true;
        }
        const Values& inputs = function_[tie.statement].arguments;
        return std::ranges::count(inputs, value) > (inputs[tie.argument] == value ? 1 : 0);
    }

    void start_group(Value value) {
        if (may_share(value)) {
            groups_[value] = {{function_[value].block, {value}}};
        }
    }

    void extend(Value value, BlockId used_in) {
        Life& life = lives_[value];
        for (std::vector<BlockId> pending = {used_in}; !pending.empty();) {
            const BlockId block = pending.back();
            pending.pop_back();
            if (block == function_[value].block || !life.in.insert(block).second) {
                continue;
            }
            groups_[value][block] = {value};
            for (const BlockId way : graph_.predecessors(block)) {
                life.out.insert(way);
                pending.push_back(way);
            }
        }
    }

    void find_lives() {
        const std::vector<Value> code = function_.code();
        for (std::uint32_t i = 0; i < code.size(); ++i) {
            positions_[code[i]] = i;
            if (function_[code[i]].op != Op::Phi) {
                continue;
            }
            start_group(code[i]);
            for (const Value argument : function_[code[i]].arguments) {
                start_group(argument);
            }
        }
        for (const Tie& tie : ties_) {
            positions_[tie.output] = positions_[tie.statement];
            start_group(tie.output);
            start_group(function_[tie.statement].arguments[tie.argument]);
        }
        for (const Value value : code) {
            const Instruction& user = function_[value];
            for (std::size_t i = 0; i < user.arguments.size(); ++i) {
                if (!groups_.contains(user.arguments[i])) {
                    continue;
                }
                Life& life = lives_[user.arguments[i]];
                const BlockId block = user.op == Op::Phi ? user.blocks[i] : user.block;
                if (user.op == Op::Phi) {
                    life.out.insert(block);
                } else {
                    life.last_use[block] = std::max(life.last_use[block], positions_[value]);
                }
                extend(user.arguments[i], block);
            }
        }
    }

    bool outlives_start_of(Value a, Value b) {
        const BlockId block = function_[b].block;
        const Life& life = lives_[a];
        if (const auto tie = tie_of_.find(b);
            tie != tie_of_.end() && is_other_operand(a, *tie->second)) {
            return true;
        }
        if (function_[a].block == block && function_[a].op == Op::Phi &&
            function_[b].op == Op::Phi) {
            return true;
        }
        if (function_[a].block == block ? positions_[a] > positions_[b]
                                        : !life.in.contains(block)) {
            return false;
        }
        const auto last = life.last_use.find(block);
        return life.out.contains(block) ||
               (last != life.last_use.end() && last->second > positions_[b]);
    }

    void try_join(Value phi, Value argument) {
        if (!may_share(argument) || names_[phi] == names_[argument]) {
            return;
        }
        Value kept = names_[phi];
        Value joined = names_[argument];
        if (groups_[kept].size() < groups_[joined].size()) {
            std::swap(kept, joined);
        }
        for (const auto& [block, members] : groups_[joined]) {
            for (const Value a : members_in(kept, block)) {
                if (std::ranges::any_of(members, [&](Value b) {
                        return outlives_start_of(a, b) || outlives_start_of(b, a);
                    })) {
                    return;
                }
            }
        }
        for (const auto& [block, members] : std::exchange(groups_[joined], {})) {
            for (const Value value : members) {
                names_[groups_[kept][block].emplace_back(value)] = kept;
            }
        }
    }

    std::span<const Value> members_in(Value name, BlockId block) {
        const Group& group = groups_[name];
        const auto found = group.find(block);
        return found == group.end() ? std::span<const Value>() : found->second;
    }

    Moves moves_on(BlockId from, BlockId to) const {
        Moves moves;
        for (const Value phi : function_.phis(to)) {
            if (const Value source = function_.incoming(phi, from); names_[source] != names_[phi]) {
                moves.emplace_back(phi, source);
            }
        }
        return moves;
    }

    /// Whether the copies can come before the branch, and so need no block of their own.
    bool spares_other_way(const Moves& moves, BlockId block, BlockId other) {
        const std::vector<Value> other_phis = function_.phis(other);
        return std::ranges::none_of(moves, [&](const std::pair<Value, Value>& move) {
            const Value name = names_[move.first];
            const auto is_named = [&](Value value) { return names_[value] == name; };
            const auto conflicts = [&](Value phi) {
                return is_named(function_.incoming(phi, block)) ||
                       (is_named(phi) && function_.incoming(phi, block) != move.second);
            };
            return std::ranges::any_of(function_.terminator(block).arguments, is_named) ||
                   std::ranges::any_of(other_phis, conflicts) ||
                   std::ranges::any_of(members_in(name, other), [&](Value member) {
                       return lives_[member].in.contains(other);
                   });
        });
    }

    Value copy(BlockId block, Value source, Value into) {
        const Value made = function_.insert(block, {.op = Op::Copy,
                                                    .kind = function_[source].kind,
                                                    .arguments = {source},
                                                    .where = function_.terminator(block).where});
        names_.resize(function_.values.size());
        names_[made] = into == kNone ? made : names_[into];
        return made;
    }

    /// The moves are simultaneous, so a register is written only when no other move reads it.
    void insert_copies(BlockId block, Moves moves) {
        while (!moves.empty()) {
            const auto is_free = [&](const auto& move) {
                return std::ranges::none_of(moves, [&](const auto& other) {
                    return names_[other.second] == names_[move.first];
                });
            };
            if (const auto next = std::ranges::find_if(moves, is_free); next != moves.end()) {
                copy(block, next->second, next->first);
                moves.erase(next);
            } else {
                const Value name = names_[moves[0].second];
                const Value saved = copy(block, moves[0].second, kNone);
                for (auto& move : moves) {
                    move.second = names_[move.second] == name ? saved : move.second;
                }
            }
        }
    }

    Function& function_;
    std::span<const Tie> ties_;
    std::unordered_map<Value, const Tie*> tie_of_;  ///< By its output.
    Graph graph_;
    std::vector<Value> names_;
    std::vector<std::uint32_t> positions_;
    std::unordered_map<Value, Group> groups_;
    std::unordered_map<Value, Life> lives_;
};

}  // namespace

std::vector<Value> leave_ssa(Function& function, std::span<const Tie> ties) {
    return Coalescer(function, ties).run();
}

}  // namespace warpscope::cuda::ir
