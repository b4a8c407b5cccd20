#include "cuda/host/assembly/turn_graph.h"

#include "cuda/host/assembly/selection.h"
#include "cuda/host/evaluate.h"

namespace warpscope::cuda {
namespace {

using namespace ir;
using NodeId = std::uint32_t;

/// The columns of any more would not fit the host's caches.
constexpr std::size_t kMostTurnNodes = 1200;
/// A longer loop is better run in strips of its own.
constexpr unsigned kMostInnerTurns = 16;

/// Each block gets a mask, which is set in the turns that reach it, and phis become selects. A way
/// out of the loop, or into a block that makes a call, becomes a guard. Inner loops are unrolled.
class TurnBuilder {
public:
    TurnBuilder(const AssembledFunction& whole, const Loop& loop)
        : whole_(whole), function_(whole.function), loop_(loop) {}

    std::optional<Turn> run() && {
        for (const Value phi : function_.phis(loop_.header)) {
            add_carried(phi);
        }
        ways_in_[loop_.header] = {{loop_.preheader, kNone}};
        for (auto block = loop_.blocks.begin(); block != loop_.blocks.end();) {
            if (is_usable(*block) && ways_in_.contains(*block)) {
                add_block(*block);
            } else if (is_certain(*block)) {
                return std::nullopt;
            }
            if (has_failed_ || nodes_.size() > kMostTurnNodes) {
                return std::nullopt;
            }
            block = repeated_ == kNone
                        ? block + 1
                        : std::ranges::find(loop_.blocks, std::exchange(repeated_, kNone));
        }
        for (const Value phi : function_.phis(loop_.header)) {
            if (const NodeId node = node_of(phi); nodes_[node].pace == Pace::Uneven) {
                const NodeId next = node_of(function_.incoming(phi, loop_.latch));
                nodes_[node].operands = {next};
            }
        }
        const bool repeats = ways_in_.contains(loop_.header);
        return repeats ? std::optional(Turn{std::move(nodes_), steps_}) : std::nullopt;
    }

private:
    struct Way {
        BlockId from = kNone;
        NodeId mask = kNone;
    };

    bool is_certain(BlockId block) const { return std::ranges::count(loop_.always, block) != 0; }
    bool is_invariant(Value value) const { return !loop_.defines(function_, value); }

    bool calls_service(const Instruction& call, std::string_view name, std::size_t count) const {
        const Instruction& address = function_[call.arguments[0]];
        if (address.op != Op::FunctionAddress || call.arguments.size() != count + 1) {
            return false;
        }
        const Function& callee = whole_.module.functions[static_cast<std::size_t>(address.number)];
        return callee.is_library && !callee.is_defined() && callee.source_name == name;
    }
    bool calls_maths(const Instruction& call) const {
        return calls_service(call, "__maths", 4) &&
               function_[call.arguments[1]].op == Op::Constant &&
               function_[call.arguments[2]].op == Op::Constant;
    }

    bool is_usable(BlockId block) const {
        return std::ranges::all_of(function_.blocks[block].code, [&](Value value) {
            const Instruction& one = function_[value];
            return !one.is_volatile && (one.op != Op::Call || calls_maths(one) ||
                                        (calls_service(one, "rand", 0) && is_certain(block)));
        });
    }
    bool stays_in_strip(BlockId block) const { return loop_.contains(block) && is_usable(block); }

    NodeId add(TurnNode node) {
        nodes_.push_back(std::move(node));
        return static_cast<NodeId>(nodes_.size() - 1);
    }
    NodeId add_effect(const Pass& pass, std::vector<NodeId> operands, Pace pace = Pace::Uneven) {
        return add(
            {.pass = pass, .operands = std::move(operands), .pace = pace, .is_needed = true});
    }

    NodeId node_of(Value value) {
        const auto [entry, is_new] = node_of_.try_emplace(value, kNone);
        if (is_new) {
            const Instruction& made = function_[value];
            entry->second = add(
                {.pace = Pace::Fixed,
                 .value = value,
                 .constant = made.op == Op::Constant ? std::optional(made.number) : std::nullopt});
        }
        return entry->second;
    }

    NodeId compute(Form form, std::vector<NodeId> operands, std::int64_t number = 0) {
        Pass pass = {.form = form, .step = {.number = number}};
        pass.step.set_form(form);
        const bool is_fixed = std::ranges::all_of(
            operands, [this](NodeId node) { return nodes_[node].pace == Pace::Fixed; });
        TurnNode node = {pass, std::move(operands), is_fixed ? Pace::Fixed : Pace::Uneven};
        // Enough for an inner loop's counter and its test.
        if (node.operands.size() == 2 &&
            (form.op == Op::Add || form.op == Op::Sub || is_comparison(form.op))) {
            const std::optional<Word> a = nodes_[node.operands[0]].constant;
            const std::optional<Word> b = nodes_[node.operands[1]].constant;
            node.constant = a && b ? std::optional(evaluate_slowly(form, *a, *b, 0)) : std::nullopt;
        }
        return add(std::move(node));
    }
    NodeId compute_instruction(const Instruction& instruction) {
        std::vector<NodeId> operands;
        for (const Value argument : instruction.arguments) {
            operands.push_back(node_of(argument));
        }
        return compute(select_form(function_, instruction), operands, instruction.offset());
    }
    /// Of two masks, either of which may be none.
    NodeId both(NodeId a, NodeId b) {
        return a == kNone || b == kNone ? std::min(a, b)
                                        : compute({.op = Op::And, .kind = Kind::I64}, {a, b});
    }
    /// A column of zeros.
    NodeId zero() {
        return zero_ = zero_ != kNone ? zero_ : add({.pace = Pace::Fixed, .constant = 0});
    }
    NodeId is_zero(NodeId node, Kind kind) {
        return compute({.op = Op::Equal, .kind = kind}, {node, zero()});
    }
    void guard(NodeId condition) { add_effect({.role = Pass::Role::Guard}, {condition}); }

    /// A counter's second word is one step from its first.
    void add_carried(Value phi) {
        const NodeId node = node_of_[phi] =
            add({.mask = mask_of(function_[phi].kind), .value = phi, .is_needed = true});
        const Instruction& next = function_[function_.incoming(phi, loop_.latch)];
        const bool adds = next.op == Op::Add || next.op == Op::Sub || next.op == Op::Offset;
        if (!adds || is_real(next.kind) ||
            !((next.arguments[0] == phi && is_invariant(next.arguments[1])) ||
              (next.op == Op::Add && next.arguments[1] == phi &&
               is_invariant(next.arguments[0])))) {
            return;
        }
        const NodeId advance = compute_instruction(next);
        nodes_[node].pass = nodes_[advance].pass;
        nodes_[node].operands = nodes_[advance].operands;
        nodes_[node].pace = Pace::Even;
    }

    /// Whether its value goes at an even pace, modulo its width, given that not all operands are
    /// fixed.
    bool keeps_pace(const Instruction& instruction) {
        unsigned even = 0;
        for (const Value argument : instruction.arguments) {
            const Pace pace = nodes_[node_of(argument)].pace;
            if (pace == Pace::Uneven || is_real(function_[argument].kind)) {
                return false;
            }
            even += pace == Pace::Even ? 1 : 0;
        }
        switch (instruction.op) {
            case Op::Add:
            case Op::Sub:
            case Op::Neg:
            case Op::Offset: return true;
            case Op::Mul: return even == 1;
            case Op::Shl: return nodes_[node_of(instruction.arguments[1])].pace == Pace::Fixed;
            case Op::Bits:
            case Op::Convert: return is_integer(instruction.kind) || instruction.kind == Kind::Ptr;
            default: return false;
        }
    }

    NodeId add_arithmetic(const Instruction& instruction, NodeId mask) {
        const NodeId node = compute_instruction(instruction);
        const NodeId last = nodes_[node].operands.back();
        if (const Form form = select_form(function_, instruction);
            form.can_divide_by_zero() && nodes_[last].constant.value_or(0) == 0) {
            guard(both(mask, is_zero(last, form.kind)));
        }
        if (nodes_[node].pace == Pace::Fixed) {
            return node;
        }
        if (!keeps_pace(instruction)) {
            if (std::optional<Pass>& pass = nodes_[node].pass) {
                pass->mask = mask;
                pass->is_even = nodes_[last].pace == Pace::Fixed;
            }
            return node;
        }
        nodes_[node].pace = Pace::Even;
        nodes_[node].mask = mask_of(instruction.kind);
        // A wider value keeps the pace only until the narrow one wraps.
        if (function_[instruction.arguments.back()].kind == Kind::I32 &&
            bits_in(instruction.kind) == 64 && nodes_[last].pace == Pace::Even) {
            const bool is_signed = instruction.op == Op::Offset || instruction.is_signed;
            add_effect({Pass::Role::Limit, {.kind = Kind::I32, .is_signed = is_signed}}, {last});
        }
        return node;
    }

    /// In `*p += x`, where p is uneven or fixed, a turn may read what an earlier one has stored.
    /// Returns the load, if this is such a store.
    Value updated_by(const Instruction& store) const {
        if (store.op != Op::Store) {
            return kNone;
        }
        const Instruction& sum = function_[store.arguments[1]];
        if (sum.op != Op::Add || whole_.uses[store.arguments[1]] != 1 ||
            8U * store.bytes != bits_in(sum.kind)) {
            return kNone;
        }
        const auto found = std::ranges::find_if(sum.arguments, [&](Value value) {
            const Instruction& load = function_[value];
            return load.op == Op::Load && whole_.uses[value] == 1 && load.block == store.block &&
                   is_same_cell(load, store);
        });
        return found == sum.arguments.end() ? kNone : *found;
    }

    static bool is_same_cell(const Instruction& a, const Instruction& b) {
        return a.arguments[0] == b.arguments[0] && a.number == b.number && a.bytes == b.bytes;
    }

    /// What every turn reads and then writes at one address, as a generator does its state, is
    /// carried like a phi. Returns its value after this access, if it is to such a cell.
    NodeId access_cell(const Instruction& access) {
        const Kind kind = access.op == Op::Load ? access.kind : function_[access.arguments[1]].kind;
        if (!is_invariant(access.arguments[0]) || access.bytes < 4 ||
            8U * access.bytes != bits_in(kind)) {
            return kNone;
        }
        for (const auto& [first, cell] : cells_) {
            if (is_same_cell(*first, access)) {
                const NodeId now =
                    access.op == Op::Load ? nodes_[cell].operands[0] : node_of(access.arguments[1]);
                return nodes_[cell].operands[0] = now;
            }
        }
        const auto writes_it = [&](Value value) {
            return function_[value].op == Op::Store && is_same_cell(function_[value], access) &&
                   is_certain(function_[value].block);
        };
        if (access.op != Op::Load || std::ranges::none_of(loop_.code(function_), writes_it)) {
            return kNone;
        }
        Pass pass = {Pass::Role::Cell,
                     {.bytes = access.bytes},
                     {.a = node_of(access.arguments[0]), .number = access.offset()}};
        pass.access = accesses_++;
        const auto cell = static_cast<NodeId>(nodes_.size());
        cells_.emplace_back(&access, cell);
        return add({.operands = {cell}, .is_needed = true, .cell = pass});
    }

    NodeId add_access(Value value, NodeId mask) {
        const Instruction& access = function_[value];
        if (const NodeId cell = mask == kNone ? access_cell(access) : kNone; cell != kNone) {
            return cell;
        }
        const NodeId address = node_of(access.arguments[0]);
        const Pace pace = nodes_[address].pace;
        Pass pass = {
            Pass::Role::Load, select_form(function_, access), {.number = access.offset()}, mask};
        pass.is_even = pace != Pace::Uneven;
        pass.access = accesses_++;
        if (access.op == Op::Load) {
            return add_effect(pass, {address}, pace == Pace::Fixed ? pace : Pace::Uneven);
        }
        pass.role = Pass::Role::Store;
        Value stored = access.arguments[1];
        if (const Value load = updated_by(access);
            load != kNone && pace != Pace::Even && nodes_[node_of(load)].pass) {
            const Instruction& sum = function_[stored];
            nodes_[node_of(load)].is_needed = false;
            pass.role = Pass::Role::Update;
            pass.is_even = false;
            pass.form.kind = sum.kind;
            pass.form.is_reversed = sum.arguments[0] != load;
            stored = sum.arguments[pass.form.is_reversed ? 0 : 1];
        }
        return add_effect(pass, {address, node_of(stored)});
    }

    NodeId add_call(const Instruction& call, NodeId mask) {
        if (!calls_maths(call)) {
            return add_effect({.role = Pass::Role::Draw, .step = {.number = draws_++}}, {});
        }
        const Step choice = {.scale = function_[call.arguments[2]].number != 0 ? 1U : 0U,
                             .number = function_[call.arguments[1]].offset()};
        return add_effect({.role = Pass::Role::Maths, .step = choice, .mask = mask},
                          {node_of(call.arguments[3]), node_of(call.arguments[4])});
    }

    NodeId add_merge(Value phi, const std::vector<Way>& ways) {
        NodeId merged = node_of(function_.incoming(phi, ways[0].from));
        for (const Way& way : std::span(ways).subspan(1)) {
            const NodeId value = node_of(function_.incoming(phi, way.from));
            merged = way.mask == kNone || value == merged
                         ? value
                         : compute({.op = Op::Select}, {way.mask, value, merged});
        }
        return merged;
    }

    /// Set in the turns in which the branch would go that way.
    NodeId add_condition(const Instruction& branch, unsigned way) {
        auto [form, left, right] = select_test(function_, branch, way);
        const bool is_reversed = std::exchange(form.is_reversed, false);
        form.shape = Shape::Compute;
        if (form.op == Op::Copy) {
            return compute({.op = is_reversed ? Op::Equal : Op::NotEqual, .kind = Kind::I64},
                           {node_of(left), zero()});
        }
        const NodeId test = compute(form, {node_of(left), node_of(right)});
        return is_reversed ? is_zero(test, Kind::I64) : test;
    }

    /// Where a counter is tested against a bound, the turns that go that way need no column.
    bool add_limit(const Instruction& branch, unsigned way) {
        auto [form, left, right] = select_test(function_, branch, way);
        form.is_reversed = nodes_[node_of(left)].pace == Pace::Fixed;
        const NodeId counter = node_of(form.is_reversed ? right : left);
        const NodeId bound = node_of(form.is_reversed ? left : right);
        if (!is_integer(form.kind) || form.op == Op::Equal || nodes_[counter].pace != Pace::Even ||
            nodes_[bound].pace != Pace::Fixed) {
            return false;
        }
        add_effect({Pass::Role::Limit, form}, {counter, bound});
        return true;
    }

    void add_way(BlockId from, BlockId to, NodeId mask) {
        const auto back = whole_.jumps_back.find({from, to});
        if (back == whole_.jumps_back.end()) {
            inner_turns_[to] = 1;
        } else {
            steps_ += back->second;
            if (to != loop_.header) {
                has_failed_ = has_failed_ || mask != kNone || ++inner_turns_[to] > kMostInnerTurns;
                repeated_ = to;
            }
        }
        ways_in_[to].push_back({from, mask});
    }

    void add_ways_out(const Instruction& end, NodeId mask) {
        bool forks = end.op == Op::Branch && end.blocks[0] != end.blocks[1];
        unsigned first = 0;
        if (const std::optional<Word> known =
                forks ? nodes_[add_condition(end, 1)].constant : std::nullopt) {
            forks = false;
            first = *known != 0 ? 1 : 0;
        }
        for (unsigned way = first; way <= (forks ? 1 : first); ++way) {
            const bool shares_turns = forks && stays_in_strip(end.blocks[1 - way]);
            if (stays_in_strip(end.blocks[way])) {
                add_way(end.block, end.blocks[way],
                        shares_turns ? both(mask, add_condition(end, way)) : mask);
            } else if (!shares_turns) {
                guard(mask != kNone ? mask : is_zero(zero(), Kind::I64));
            } else if (mask != kNone || !add_limit(end, 1 - way)) {
                guard(both(mask, add_condition(end, way)));
            }
        }
    }

    void add_block(BlockId block) {
        const std::vector<Way> ways = std::move(ways_in_.extract(block).mapped());
        NodeId mask = is_certain(block) ? kNone : ways[0].mask;
        for (std::size_t i = 1; i < ways.size() && mask != kNone; ++i) {
            mask = ways[i].mask == kNone
                       ? kNone
                       : compute({.op = Op::Or, .kind = Kind::I64}, {mask, ways[i].mask});
        }
        // A phi may read another's value from the last turn of an inner loop.
        std::map<Value, NodeId> merged;
        for (const Value phi : function_.phis(block)) {
            merged[phi] = block == loop_.header ? node_of(phi) : add_merge(phi, ways);
        }
        for (const Value value : function_.blocks[block].code) {
            const Instruction& instruction = function_[value];
            if (instruction.is_terminator()) {
                add_ways_out(instruction, mask);
            } else if (instruction.op == Op::Phi) {
                node_of_[value] = merged[value];
            } else if (instruction.is_access()) {
                node_of_[value] = add_access(value, mask);
            } else if (instruction.op == Op::Call) {
                node_of_[value] = add_call(instruction, mask);
            } else if (instruction.op != Op::Copy) {
                node_of_[value] = add_arithmetic(instruction, mask);
            }
        }
    }

    const AssembledFunction& whole_;
    const Function& function_;
    const Loop& loop_;

    std::vector<TurnNode> nodes_;
    std::map<Value, NodeId> node_of_;
    std::map<BlockId, std::vector<Way>> ways_in_;
    std::map<BlockId, unsigned> inner_turns_;  ///< By header.
    BlockId repeated_ = kNone;                 ///< The header that comes next.
    std::vector<std::pair<const Instruction*, NodeId>> cells_;
    bool has_failed_ = false;
    std::uint32_t steps_ = 0;
    NodeId zero_ = kNone;
    std::uint32_t accesses_ = 0;
    std::int64_t draws_ = 0;
};

}  // namespace

std::optional<Turn> graph_of_turn(const AssembledFunction& whole, const Loop& loop) {
    return TurnBuilder(whole, loop).run();
}

}  // namespace warpscope::cuda
