// The barrier objects of mbarrier, each a 64-bit word of shared memory. PTX leaves the layout open.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "isa/instruction.h"

namespace warpscope {

class Mbarrier {
public:
    static constexpr std::uint32_t kMaxCount = kMbarrierCountMask;

    explicit Mbarrier(std::uint64_t word)
        : pending_(word & kMaxCount),
          expected_((word >> 20) & kMaxCount),
          bytes_((word >> 40) & kBytesMask),
          phase_(word >> 63) {}

    explicit Mbarrier(const std::byte* place) : Mbarrier(word_at(place)) {}

    std::uint64_t word() const {
        return (pending_ & kMaxCount) | (expected_ & kMaxCount) << 20 |
               (bytes_ & kBytesMask) << 40 | phase_ << 63;
    }
    std::uint64_t phase() const { return phase_; }

    /// Returns why the operation is wrong, or nothing. An arrival after copies is left to the
    /// caller.
    std::string apply(Mode mode, std::uint64_t value);
    /// What its phase still lacks, such as "has had 1 of its 2 arrivals".
    std::string describe() const;

    void arrive(std::uint64_t count) {
        pending_ -= count;
        if (pending_ == 0 && (bytes_ & kBytesMask) == 0) {
            phase_ ^= 1;
            pending_ = expected_;
        }
    }

private:
    static constexpr std::uint64_t kBytesMask = (1U << 23) - 1;

    static Mbarrier expecting(std::uint64_t count) { return Mbarrier(count | count << 20); }
    static std::uint64_t word_at(const std::byte* place) {
        std::uint64_t word = 0;
        std::memcpy(&word, place, sizeof word);
        return word;
    }
    bool is_initialised() const { return expected_ != 0; }

    std::uint64_t pending_;
    std::uint64_t expected_;
    std::uint64_t bytes_;  ///< Expected less completed, modulo its width.
    std::uint64_t phase_;
};

}  // namespace warpscope
