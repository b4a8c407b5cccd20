// For passes that go through a kernel in order: where in the present block each value was made.
#pragma once

#include <vector>

#include "lowering/control_flow.h"

namespace warpscope::ir {

class Producers {
public:
    explicit Producers(Function& function) : function_(function) {}

    /// Calls `visit` on each operation, which may change it.
    template <class Visit>
    void sweep(Visit visit) {
        written_at_.clear();
        for (const BasicBlock& block : find_blocks(function_)) {
            begin_block(block.begin);
            for (Pc pc = block.begin; pc < block.end; ++pc) {
                visit(function_.code[pc]);
                pass(pc);
            }
        }
    }

    void begin_block(Pc pc) { block_begin_ = pc; }
    void pass(Pc pc) {
        written_at_.resize(function_.registers.size());
        for_each_definition(function_.code[pc],
                            [&](Value value) { written_at_[value.id] = pc + 1; });
    }

    bool is_written_since(Value value, Pc pc) const { return after(value) > pc; }

    /// The operation that gave `value` in this block, if its sources still hold what they did.
    const Operation* of(Value value) const {
        if (after(value) <= block_begin_) {
            return nullptr;
        }
        const Pc pc = after(value) - 1;
        const Operation& producer = function_.code[pc];
        bool intact = producer.unconditional();
        for_each_use(producer, [&](Value source) { intact &= !is_written_since(source, pc); });
        return intact ? &producer : nullptr;
    }

private:
    Pc after(Value value) const {
        return value.is_register() && value.id < written_at_.size() ? written_at_[value.id] : 0;
    }

    Function& function_;
    std::vector<Pc> written_at_;  ///< By register: one more than the PC, or 0.
    Pc block_begin_ = 0;
};

}  // namespace warpscope::ir
