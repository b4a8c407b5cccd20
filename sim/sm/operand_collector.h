// One sub-partition's register banks, and the collection of an instruction's operands from them.
#pragma once

#include <algorithm>
#include <array>

#include "sm/issue_info.h"

namespace warpscope {

class OperandCollector {
public:
    OperandCollector() = default;
    explicit OperandCollector(const GpuConfig& config)
        : reads_per_bank_(config.register_file.reads_per_bank),
          one_a_cycle_(config.sm.issue_width == 1) {}

    /// Reserves the instruction's reads. Returns the cycles beyond the first that they take.
    Cycle collect(const IssueInfo& instruction, Cycle now) {
        if (!instruction.conflicts && idle_from_ <= now && one_a_cycle_) {
            return 0;
        }
        Cycle last = now;
        for (const std::uint8_t bank :
             std::span(instruction.read_banks).first(instruction.read_count)) {
            const Cycle turn = std::max(next_turn_[bank], now * reads_per_bank_);
            next_turn_[bank] = turn + 1;
            last = std::max(last, turn / reads_per_bank_);
        }
        idle_from_ = std::max(idle_from_, last + 1);
        return last - now;
    }

private:
    Cycle reads_per_bank_ = 1;
    bool one_a_cycle_ = true;
    Cycle idle_from_ = 0;
    std::array<Cycle, 16> next_turn_ = {};  ///< By bank. A cycle has `reads_per_bank_` turns.
};

}  // namespace warpscope
