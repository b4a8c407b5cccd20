// Puts an epoch's packets in order of time: a stable counting sort, which moves only pointers.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "memory/packet.h"

namespace warpscope {

class TimeSort {
public:
    struct Sorted {
        std::span<SentPacket* const> within;  ///< By time, and then in the order given.
        std::span<SentPacket* const> later;   ///< In the order given.
    };

    /// For at most `most` packets, to be ordered over the `cycles` from `from`.
    void begin(Cycle from, std::uint32_t cycles, std::size_t most) {
        from_ = from;
        cycles_ = cycles;
        size_ = 0;
        counts_.assign(std::size_t{cycles} + 1, 0);
        if (most > given_.size()) {
            given_.resize(most);
            sorted_.resize(most);
        }
    }

    void add(SentPacket& sent) {
        const auto key = static_cast<std::uint32_t>(std::min(sent.packet.time - from_, cycles_));
        given_[size_++] = {&sent, key, counts_[key]++};
    }

    Sorted finish() {
        std::exclusive_scan(counts_.begin(), counts_.end(), counts_.begin(), 0U);
        for (const Given& given : std::span(given_).first(size_)) {
            sorted_[counts_[given.key] + given.turn] = given.sent;
        }
        const auto all = std::span(sorted_).first(size_);
        return {all.first(counts_.back()), all.subspan(counts_.back())};
    }

private:
    struct Given {
        SentPacket* sent = nullptr;
        std::uint32_t key = 0;
        std::uint32_t turn = 0;  ///< Among those of its key.
    };

    Cycle from_ = 0;
    Cycle cycles_ = 0;
    std::size_t size_ = 0;
    std::vector<std::uint32_t> counts_;
    std::vector<Given> given_;
    std::vector<SentPacket*> sorted_;
};

}  // namespace warpscope
