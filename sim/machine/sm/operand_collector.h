// One sub-partition's register banks, and the collection of an instruction's operands from them.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "sm/issue_info.h"

namespace warpscope {

class alignas(64) OperandCollector {
public:
    OperandCollector() = default;
    explicit OperandCollector(const GpuConfig& config)
        : reads_per_bank_(config.register_file.reads_per_bank),
          idle_from_(config.sm.issue_width == 1 ? 0 : kNever) {}

    /// Whether the reuse cache is this warp's. It is from now on.
    bool take_reuse_cache(unsigned slot) {
        return reused_ = std::exchange(last_slot_, slot) == slot;
    }
    /// The answer for the latest instruction.
    bool reused() const { return reused_; }

    /// Reserves the instruction's reads. Returns the cycles beyond the first that they take.
    Cycle collect(const IssueInfo& instruction, bool reuses, Cycle now) {
        if (!instruction.conflicts[reuses ? 1 : 0] && idle_from_ <= now) [[likely]] {
            return 0;
        }
        const Cycle first_turn = now * reads_per_bank_;
        Cycle turns = 0;
        for (const std::uint8_t bank :
             std::span(instruction.read_banks).first(instruction.read_count[reuses ? 1 : 0])) {
            turns = std::max(turns, std::max(next_turn_[bank], first_turn) - first_turn);
            next_turn_[bank] = std::max(next_turn_[bank], first_turn) + 1;
        }
        const Cycle last = now + (turns < reads_per_bank_ ? 0 : turns / reads_per_bank_);
        idle_from_ = std::max(idle_from_, last + 1);
        return last - now;
    }

private:
    Cycle reads_per_bank_ = 1;
    bool reused_ = false;
    unsigned last_slot_ = 0;
    Cycle idle_from_ = 0;                   ///< Never, if two instructions may come in one cycle.
    std::array<Cycle, 16> next_turn_ = {};  ///< By bank. A cycle has `reads_per_bank_` turns.
};

}  // namespace warpscope
