// The scoreboard: for each warp's registers, when the value in flight is written back.
#pragma once

#include <algorithm>
#include <array>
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

    void start_warp(unsigned slot, std::uint32_t entries) { entries_[slot].assign(entries, 0); }

    /// The latest of the instruction's operands.
    Wait wait_for(unsigned slot, const IssueInfo& instruction) const {
        const std::uint64_t* entries = entries_[slot].data();
        std::uint64_t latest = encode({0, Stall::Dependency});
        for (const std::uint16_t entry : instruction.touched()) {
            latest = std::max(latest, entries[entry]);
        }
        return {latest >> kStallBits, static_cast<Stall>(latest % bit(kStallBits))};
    }

    void prefetch(unsigned slot) const {
        constexpr std::size_t kMostEntries = 48;
        warpscope::prefetch(entries_[slot].data(), std::min(entries_[slot].size(), kMostEntries));
    }

    Cycle written_at(unsigned slot, std::size_t entry) const {
        return entries_[slot][entry] >> kStallBits;
    }
    Stall reason_for(unsigned slot, std::size_t entry) const {
        return static_cast<Stall>(entries_[slot][entry] % bit(kStallBits));
    }
    std::size_t entries(unsigned slot) const { return entries_[slot].size(); }

    void reserve(unsigned slot, const IssueInfo& instruction, Wait wait) {
        std::uint64_t* entries = entries_[slot].data();
        for (const std::uint16_t entry : instruction.written()) {
            entries[entry] = encode(wait);
        }
    }

    std::size_t footprint() const {
        std::size_t bytes = 0;
        for (const std::vector<std::uint64_t>& entries : entries_) {
            bytes += entries.size() * sizeof entries[0];
        }
        return bytes;
    }

    void archive(auto& keep) { keep(entries_); }

private:
    /// With the time in the high bits, the greatest entry is the one to wait for.
    static std::uint64_t encode(Wait wait) {
        return wait.until << kStallBits | static_cast<unsigned>(wait.reason);
    }

    std::array<std::vector<std::uint64_t>, kMaxWarpsPerSm> entries_;
};

}  // namespace warpscope
