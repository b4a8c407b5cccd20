// Accesses to neighbouring words of shared or constant memory become one wide access.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "lowering/alignment.h"
#include "lowering/builder.h"
#include "lowering/control_flow.h"
#include "lowering/dependences.h"
#include "lowering/passes.h"

namespace warpscope::ir {
namespace {

constexpr Pc kFarthest = 1024;

std::vector<InstructionSource::Part> parts_of(const Operation& access, unsigned first_byte) {
    std::vector<InstructionSource::Part> parts = access.source.parts;
    if (parts.empty()) {
        parts.push_back(access.source.part_at(0, access.form.access_bytes()));
    }
    for (InstructionSource::Part& part : parts) {
        part.first_byte += first_byte;
    }
    return parts;
}

class Widener {
public:
    Widener(Function& function, const Kernel& kernel, const ArraysByLine& arrays)
        : function_(function),
          alignment_(function, kernel),
          arrays_(arrays),
          is_half_(function.registers.size()) {
        for (const Operation& operation : function.code) {
            if (computes_one_half(operation)) {
                for_each_use(operation, [&](Value value) { is_half_[value.id] = true; });
            }
        }
    }

    /// Halves that are loaded in pairs stay together, in one register.
    void join_halves() {
        if (std::ranges::count(is_half_, true) == 0) {
            return;
        }
        sweep(2);
        function_.rewrite([this](Pc /*pc*/, Operation load) {
            if (!loads_halves(load)) {
                return function_.code.push_back(std::move(load));
            }
            InstructionSource source = load.source;
            source.parts.clear();
            const Builder builder(function_, source);
            const std::array<Value, 4> halves = std::exchange(load.destinations, {});
            const auto words = static_cast<std::uint8_t>(load.form.vector / 2);
            for (unsigned i = 0; i < words; ++i) {
                load.destinations[i] = builder.temporary(1);
            }
            load.form.type = Type::B32;
            load.form.vector = words;
            load.source.text =
                source.text.substr(0, source.text.rfind(".v")) + (words == 1 ? ".b32" : ".v2.b32");
            function_.code.push_back(load);
            for (std::size_t i = 0; i < words; ++i) {
                builder.append("mov.b32",
                               {.opcode = Opcode::Unpack, .type = Type::B32, .vector = 2},
                               {halves[2 * i], halves[2 * i + 1]}, {load.destinations[i]});
            }
        });
    }

    /// Joins pairs of accesses that have `bytes` each.
    void sweep(unsigned bytes) {
        written_at_.assign(function_.registers.size(), 0);
        touched_at_.assign(function_.registers.size(), 0);
        for (const BasicBlock& block : find_blocks(function_)) {
            waiting_.clear();
            for (Pc pc = block.begin; pc < block.end; ++pc) {
                const Operation operation = function_.code[pc];
                const Instruction& form = operation.form;
                if (form.traits().has(OpcodeTraits::kPinned) || form.ordered || form.reads_time()) {
                    waiting_.clear();
                } else if (can_widen(operation) && form.access_bytes() == bytes &&
                           bytes < (form.space == Space::Constant ? 8 : 16)) {
                    pair_up(pc);
                }
                for_each_use(operation, [&](Value value) { touched_at_[value.id] = pc + 1; });
                for_each_definition(operation, [&](Value value) {
                    written_at_[value.id] = touched_at_[value.id] = pc + 1;
                });
            }
        }
        function_.compact();
    }

private:
    /// The kind of access, its base and that one's version, its array, and the pair's offset.
    using Key =
        std::tuple<bool, Space, unsigned, std::uint32_t, Pc, Constant, std::string, std::uint64_t>;

    bool loads_halves(const Operation& load) const {
        const Instruction& form = load.form;
        return form.opcode == Opcode::Load && size_of(form.type) == 2 && form.vector > 1 &&
               load.unconditional() && !is_signed(form.type) &&

               std::all_of(load.destinations.begin(), load.destinations.begin() + form.vector,
                           [this](Value half) { return half.is_register() && is_half_[half.id]; });
    }

    /// ptxas leaves short integers apart.
    bool can_widen(const Operation& access) const {
        const Instruction& form = access.form;
        const bool loads = form.opcode == Opcode::Load;
        if ((!loads && form.opcode != Opcode::Store) || form.ordered || !access.unconditional() ||
            (form.space != Space::Shared && form.space != Space::Constant)) {
            return false;
        }
        const Value first = loads ? access.destinations[0] : access.sources[1];
        if (form.access_bytes() == 2 && form.vector == 1) {
            return loads && form.space == Space::Shared && first.is_register() &&
                   is_half_[first.id] && !is_signed(form.type);
        }
        return size_of(form.type) == 4U * function_.rows(first) && size_of(form.type) != 0;
    }

    /// From its base, or from 0 if that is a constant.
    std::uint64_t offset_of(const Operation& access) const {
        const Value base = access.sources[0];
        return static_cast<std::uint64_t>(access.form.offset) +
               (base.is_register() ? 0 : function_.constants[base.id].constant.value);
    }

    void pair_up(Pc pc) {
        const Operation& access = function_.code[pc];
        const Instruction& form = access.form;
        const Value base = access.sources[0];
        const unsigned bytes = form.access_bytes();
        const bool is_low = alignment_.is_aligned(base, form.offset, 2 * bytes);
        if (!is_low && !alignment_.is_aligned(base, form.offset ^ bytes, 2 * bytes)) {
            return;
        }
        Constant origin = base.is_register() ? Constant() : function_.constants[base.id].constant;
        origin.value = 0;
        const auto array = arrays_.find(access.source.ptx_line);
        const Key key = {form.opcode == Opcode::Load,
                         form.space,
                         form.vector,
                         base.is_register() ? base.id + 1 : 0,
                         base.is_register() ? written_at_[base.id] : 0,
                         origin,
                         array == arrays_.end() ? "" : array->second,
                         offset_of(access) - (is_low ? 0 : bytes)};
        const auto [entry, added] = waiting_.try_emplace(key, pc);
        if (added || offset_of(function_.code[entry->second]) == offset_of(access) ||
            !can_meet(entry->second, pc)) {
            entry->second = pc;
            return;
        }
        join(is_low ? pc : entry->second, is_low ? entry->second : pc);
        waiting_.erase(entry);
    }

    /// A load goes up to its partner, and a store down.
    bool can_meet(Pc earlier, Pc later) const {
        const bool loads = function_.code[later].form.opcode == Opcode::Load;
        const Operation& moved = function_.code[loads ? later : earlier];
        bool is_free = later - earlier <= kFarthest;
        for_each_use(moved, [&](Value value) { is_free &= written_at_[value.id] <= earlier; });
        for_each_definition(moved,
                            [&](Value value) { is_free &= touched_at_[value.id] <= earlier; });
        for (Pc pc = earlier + 1; is_free && pc < later; ++pc) {
            is_free = function_.code[pc].removed || !may_alias(function_.code[pc], moved);
        }
        return is_free;
    }

    void join(Pc low, Pc high) {
        Operation wide = function_.code[low];
        const Operation& upper = function_.code[high];
        const std::uint8_t count = wide.form.vector;
        std::copy_n(upper.destinations.begin(), count, wide.destinations.begin() + count);
        std::copy_n(upper.sources.begin() + 1, count, wide.sources.begin() + 1 + count);
        const unsigned bytes = wide.form.access_bytes();
        wide.source.parts = parts_of(wide, 0);
        std::ranges::copy(parts_of(upper, bytes), std::back_inserter(wide.source.parts));
        wide.form.vector = static_cast<std::uint8_t>(2 * count);
        const bool loads = wide.form.opcode == Opcode::Load;
        const std::string& text = wide.source.text;
        wide.source.text = fmt::format("{}.{}.v{}{}", loads ? "ld" : "st",
                                       wide.form.space == Space::Shared ? "shared" : "const",
                                       2 * count, text.substr(text.rfind('.')));
        function_.code[low].removed = function_.code[high].removed = true;
        const Pc pc = loads ? std::min(low, high) : std::max(low, high);
        // A store that has gone down reads its value there, and no load may rise past that.
        for_each_use(wide, [&](Value value) {
            touched_at_[value.id] = std::max(touched_at_[value.id], pc + 1);
        });
        function_.code[pc] = std::move(wide);
    }

    Function& function_;
    Alignment alignment_;
    const ArraysByLine& arrays_;
    std::vector<bool> is_half_;  ///< By register: arithmetic on halves reads it.
    std::map<Key, Pc> waiting_;
    // By register: one more than the PC, or 0.
    std::vector<Pc> written_at_;
    std::vector<Pc> touched_at_;
};

}  // namespace

void widen_accesses(Function& function, const Kernel& kernel, const ArraysByLine& arrays) {
    Widener widener(function, kernel, arrays);
    widener.join_halves();
    widener.sweep(4);
    widener.sweep(8);
}

}  // namespace warpscope::ir
