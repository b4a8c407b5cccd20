// The DRAM timing table: for each bank and command, the earliest clock at which it is legal.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "config/gpu_config.h"
#include "reports/memory.h"

namespace warpscope {

constexpr bool is_burst(DramCommand command) {
    return command <= DramCommand::Write;
}

/// The banks' times lie side by side in 16 bits, counted from the last command. So a command
/// delays them all, and the first legal one is found, in a few vector instructions and no branch.
class DramTimer {
public:
    static constexpr unsigned kBankBits = 6;
    /// A bid's order is below this.
    static constexpr unsigned kOrders = 1U << (16 - kBankBits);

    struct Winner {
        DramClock at = kNever;
        unsigned bank = 0;
    };

    explicit DramTimer(const DramConfig& config);

    /// Never before the last command.
    DramClock earliest(DramCommand command, unsigned bank) const {
        const Lanes& waits = blocks_[bank / kLanes].waits[static_cast<std::size_t>(command)];
        return last_ + static_cast<DramClock>(waits[bank % kLanes]);
    }

    /// Says what the bank wants next, which is not a refresh.
    void bid(unsigned bank, DramCommand command, unsigned order);
    /// The bid of `banks` that is legal first, and not before `from`. In a tie bursts go first, and
    /// then the lowest order.
    Winner first_legal(std::uint64_t banks, DramClock from) const;

    void record(DramCommand command, unsigned bank, DramClock now);

    /// When the data of a burst issued at `now` has passed.
    DramClock data_end(DramCommand burst, DramClock now) const {
        return now + data_clocks_[static_cast<std::size_t>(burst)];
    }

    std::size_t footprint() const {
        return blocks_.size() * sizeof(Block) + gaps_.size() * sizeof(std::int16_t);
    }

    void archive(auto& keep) { keep(blocks_, last_, window_ends_, activates_); }

private:
    static constexpr unsigned kCommands = 5;
    static constexpr unsigned kLanes = 8;
    /// Beyond any gap, which is at most three timings of 1000.
    static constexpr std::int16_t kLongWait = 0xfff;

    using Lanes [[gnu::vector_size(2 * kLanes)]] = std::int16_t;

    /// Eight banks.
    struct Block {
        std::array<Lanes, kCommands> waits = {};
        Lanes commands = {};
        Lanes ranks = {};  ///< The order, and below it the bank.
    };

    std::vector<Block> blocks_;
    DramClock last_ = 0;
    std::array<DramClock, 4> window_ends_ = {};  ///< Of the last four activates.
    unsigned activates_ = 0;

    /// By the command issued, the one to follow, and how far its bank lies after the first's.
    /// That distance tells whether the two are one bank, or in one group.
    std::vector<std::int16_t> gaps_;
    unsigned reach_;  ///< The distances run from minus this.
    std::array<std::uint32_t, 2> data_clocks_;
    std::uint32_t window_clocks_;
};

}  // namespace warpscope
