// A warp's scoreboard: for each of its registers, when the value in flight is written back.
#pragma once

#include <algorithm>
#include <vector>

#include "counters/stall.h"
#include "sm/issue_info.h"
#include "support/bits.h"
#include "support/prefetch.h"

namespace warpscope {

/// Operands are read at issue, so only read-after-write and write-after-write hold a warp up.
class Scoreboard {
public:
    /// The write-back time of a load that is still in the memory system.
    static constexpr Cycle kUnknown = kNever >> kStallBits;
    static_assert(kUnknown >= Cycle{1} << 48, "Stall leaves too few bits of an entry for the time");

    struct Wait {
        Cycle until;
        Stall reason;
    };

    void reset(std::uint32_t entries) {
        entries_.assign(entries + kSpareEntries, encode({0, Stall::Dependency}));
    }

    /// The latest of the instruction's operands.
    Wait wait_for(const IssueInfo& instruction) const {
        const std::uint64_t* entries = entries_.data();
        const auto& first = instruction.first_touched;
        std::uint64_t latest = std::max(std::max(entries[first[0]], entries[first[1]]),
                                        std::max(entries[first[2]], entries[first[3]]));
        for (std::size_t i = first.size(); i < instruction.operand_count; ++i) {
            latest = std::max(latest, entries[instruction.operands[i]]);
        }
        return {latest >> kStallBits, static_cast<Stall>(latest % bit(kStallBits))};
    }

    void reserve(const IssueInfo& instruction, Wait wait) {
        std::uint64_t* entries = entries_.data();
        const auto& first = instruction.first_written;
        entries[first[0]] = entries[first[1]] = encode(wait);
        for (std::size_t i = first.size(); i < instruction.written_count; ++i) {
            entries[instruction.operands[i]] = encode(wait);
        }
    }

    Cycle written_at(std::size_t entry) const { return entries_[entry] >> kStallBits; }
    Stall reason_for(std::size_t entry) const {
        return static_cast<Stall>(entries_[entry] % bit(kStallBits));
    }
    std::size_t entries() const { return entries_.size() - kSpareEntries; }

    /// The first entries, which are the busiest.
    void prefetch() const {
        warpscope::prefetch(entries_.data(), std::min<std::size_t>(entries_.size(), 24));
    }
    std::size_t footprint() const { return entries_.size() * sizeof entries_[0]; }
    void archive(auto& keep) { keep(entries_); }

private:
    /// With the time in the high bits, the greatest entry is the one to wait for.
    static std::uint64_t encode(Wait wait) {
        return wait.until << kStallBits | static_cast<unsigned>(wait.reason);
    }

    std::vector<std::uint64_t> entries_;
};

}  // namespace warpscope
