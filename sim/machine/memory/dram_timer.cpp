#include "memory/dram_timer.h"

#include <cstring>

namespace warpscope {
namespace {

enum class Banks : std::uint8_t { Any, SameGroup, Same };

/// A command of kind `then` must be at least `clocks` after one of kind `first`.
struct TimingRule {
    std::vector<DramCommand> first;
    std::vector<DramCommand> then;
    Banks banks = Banks::Any;
    std::uint32_t clocks = 0;
};

std::vector<TimingRule> timing_rules(const DramConfig& config) {
    using enum DramCommand;
    using enum Banks;
    const DramTiming& t = config.timing;
    const std::uint32_t written = t.cwl + t.ccd_s;
    const std::vector all = {Read, Write, Activate, Precharge, Refresh};
    const std::vector bursts = {Read, Write};
    const std::vector for_rows = {Activate, Precharge, Refresh};
    const std::vector for_closed = {Activate, Refresh};
    const std::vector on_one_bus = config.row_command_bus ? for_rows : all;
    return {
        {on_one_bus, on_one_bus, Any, 1},
        {{Activate}, bursts, Same, t.rcd},
        {{Activate}, {Precharge}, Same, t.ras},
        {{Activate}, for_closed, Same, t.rc},
        {{Activate}, {Activate}, SameGroup, t.rrd_l},
        {{Activate}, {Activate}, Any, t.rrd},
        {{Precharge}, for_closed, Same, t.rp},
        {{Refresh}, for_closed, config.refresh == warpscope::Refresh::PerBank ? Same : Any, t.rfc},
        {bursts, bursts, SameGroup, t.ccd_l},
        {bursts, bursts, Any, t.ccd_s},
        {{Write}, {Read}, SameGroup, written + t.wtr_l},
        {{Write}, {Read}, Any, written + t.wtr},
        {{Write}, {Precharge}, Same, written + t.wr},
        {{Read}, {Write}, Any, std::max(t.cl + t.ccd_s + t.rtw, t.cwl) - t.cwl},
        {{Read}, {Precharge}, Same, t.rtp},
    };
}

template <class Vector>
Vector larger_of(Vector a, Vector b) {
    return a > b ? a : b;
}

template <class Vector>
Vector smaller_of(Vector a, Vector b) {
    return a < b ? a : b;
}

constexpr std::int16_t lane_for(DramCommand command) {
    return static_cast<std::int16_t>(command);
}

}  // namespace

DramTimer::DramTimer(const DramConfig& config)
    : blocks_(divide_up(config.banks, kLanes)),
      reach_(round_up(config.banks, kLanes)),
      data_clocks_{config.timing.cl + config.timing.ccd_s, config.timing.cwl + config.timing.ccd_s},
      window_clocks_(config.timing.faw) {
    const std::size_t distances = std::size_t{2} * reach_;
    gaps_.resize(distances * kCommands * kCommands);
    for (const TimingRule& rule : timing_rules(config)) {
        const std::array steps = {1U, config.bank_groups, 2 * reach_};
        const unsigned step = steps[static_cast<std::size_t>(rule.banks)];
        for (const DramCommand first : rule.first) {
            for (const DramCommand then : rule.then) {
                const std::size_t pair =
                    static_cast<std::size_t>(first) * kCommands + static_cast<std::size_t>(then);
                for (std::size_t at = reach_ % step; at < distances; at += step) {
                    std::int16_t& gap = gaps_[pair * distances + at];
                    gap = std::max(gap, static_cast<std::int16_t>(rule.clocks));
                }
            }
        }
    }
}

void DramTimer::record(DramCommand command, unsigned bank, DramClock now) {
    // The next activate must wait for the window of the fourth before it.
    const unsigned activates = command == DramCommand::Activate ? 1 : 0;
    const DramClock window_end = window_ends_[(activates_ + 1) % 4] * activates;
    const Lanes window = Lanes{} + static_cast<std::int16_t>(std::max(window_end, now) - now);
    DramClock& oldest = window_ends_[activates_ % 4];
    oldest = std::max(oldest, (now + window_clocks_) * activates);
    activates_ += activates;

    const auto passed = static_cast<std::int16_t>(std::min<DramClock>(now - last_, kLongWait));
    last_ = now;
    const std::size_t distances = std::size_t{2} * reach_;
    const std::int16_t* gaps =
        &gaps_[static_cast<std::size_t>(command) * kCommands * distances + reach_ - bank];
    for (Block& block : blocks_) {
        for (unsigned then = 0; then < kCommands; ++then) {
            Lanes gap;
            std::memcpy(&gap, gaps + then * distances, sizeof gap);
            gap = then == lane_for(DramCommand::Activate) ? larger_of(gap, window) : gap;
            block.waits[then] = larger_of(block.waits[then] - passed, gap);
        }
        gaps += kLanes;
    }
}

/// It writes whole vectors, since the host is slow to read one that was just written in part.
void DramTimer::bid(unsigned bank, DramCommand command, unsigned order) {
    Block& block = blocks_[bank / kLanes];
    const Lanes is_own = Lanes{0, 1, 2, 3, 4, 5, 6, 7} == static_cast<std::int16_t>(bank % kLanes);
    block.commands = (block.commands & ~is_own) | (is_own & lane_for(command));
    block.ranks =
        (block.ranks & ~is_own) | (is_own & static_cast<std::int16_t>(order << kBankBits | bank));
}

/// Each bid becomes a key of 32 bits: its wait, whether it moves no data, and its rank.
DramTimer::Winner DramTimer::first_legal(std::uint64_t banks, DramClock from) const {
    using enum DramCommand;
    using Keys [[gnu::vector_size(sizeof(Lanes))]] = std::int32_t;
    constexpr Lanes kBits = {1, 2, 4, 8, 16, 32, 64, 128};
    const Lanes least =
        Lanes{} + static_cast<std::int16_t>(std::min<DramClock>(from - last_, kLongWait));
    Keys best = Keys{} + INT32_MAX;
    for (std::uint64_t rest = banks; const Block& block : blocks_) {
        Lanes wait = {};
        for (const DramCommand command : {Read, Write, Activate, Precharge}) {
            wait |= block.waits[lane_for(command)] & (block.commands == lane_for(command));
        }
        const Lanes is_out = (kBits & static_cast<std::int16_t>(rest)) == 0;
        const Lanes high =
            larger_of(wait, least) << 1 | ((block.commands >> 1) | (is_out & INT16_MAX));
        const auto first = reinterpret_cast<Keys>(
            __builtin_shufflevector(block.ranks, high, 0, 8, 1, 9, 2, 10, 3, 11));
        const auto second = reinterpret_cast<Keys>(
            __builtin_shufflevector(block.ranks, high, 4, 12, 5, 13, 6, 14, 7, 15));
        best = smaller_of(best, smaller_of(first, second));
        rest >>= kLanes;
    }
    best = smaller_of(best, __builtin_shufflevector(best, best, 2, 3, 0, 1));
    best = smaller_of(best, __builtin_shufflevector(best, best, 1, 0, 3, 2));
    const auto key = static_cast<std::uint32_t>(best[0]);
    return {std::max(from, last_ + (key >> 17)) | (banks == 0 ? kNever : 0),
            key % (1U << kBankBits)};
}

}  // namespace warpscope
