#include "mem/dram_channel.h"

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

/// Idle clocks on the data bus between a read's data and a write's (estimated).
constexpr DramChannel::Clock kBusTurnaround = 2;

void not_before(DramChannel::Clock& clock, DramChannel::Clock earliest) {
    clock = std::max(clock, earliest);
}

std::uint8_t bursts_for(SectorMask sectors, std::uint32_t burst_bytes) {
    const unsigned width = burst_bytes / kSectorBytes;
    std::uint8_t bursts = 0;
    for (unsigned rest = sectors; rest != 0; rest >>= width) {
        bursts += (rest & ((1U << width) - 1)) != 0 ? 1 : 0;
    }
    return bursts;
}

}  // namespace

DramChannel::DramChannel(const DramConfig& config)
    : config_(config), banks_(config.banks), group_next_column_(config.bank_groups) {
    for (std::uint32_t bank = 0; bank < config.banks; ++bank) {
        banks_[bank].group = static_cast<std::uint8_t>(bank % config.bank_groups);
    }
}

void DramChannel::add(const DramRequest& request, Clock now) {
    Bank& bank = banks_[request.place.bank];
    bank.queue.push_back({request, arrivals_++, bursts_for(request.sectors, config_.burst_bytes)});
    ++queued_;
    waiting_banks_ |= bit(request.place.bank);
    not_before(next_any_, now);
    const Command before = bank.command;
    if (before == Command::None || before == Command::Precharge) {
        choose_request(bank);
        plan(next_any_);
    }
}

void DramChannel::choose_request(Bank& bank) const {
    if (bank.queue.empty()) {
        bank.command = Command::None;
        return;
    }
    const auto hits = [&](const Queued& queued) {
        return queued.request.place.row == bank.open_row;
    };
    auto chosen = bank.queue.begin();
    if (config_.policy == DramPolicy::RowHitFirst && bank.open_row != kClosed) {
        const auto hit = std::ranges::find_if(bank.queue, hits);
        chosen = hit == bank.queue.end() ? chosen : hit;
    }
    bank.chosen = static_cast<std::uint32_t>(chosen - bank.queue.begin());
    bank.chosen_order = chosen->order;
    if (hits(*chosen)) {
        bank.command = chosen->request.write ? Command::Write : Command::Read;
    } else {
        bank.command = bank.open_row == kClosed ? Command::Activate : Command::Precharge;
    }
}

DramChannel::Clock DramChannel::earliest(const Bank& bank) const {
    switch (bank.command) {
        case Command::Activate: return std::max(bank.next_activate, next_activate_);
        case Command::Precharge: return bank.next_precharge;
        default:
            return std::max({bank.next_column, group_next_column_[bank.group],
                             bank.command == Command::Write ? next_write_ : next_read_});
    }
}

void DramChannel::plan(Clock from) {
    next_ = {};
    const std::uint64_t oldest = arrivals_ - queued_;  // Under FIFO, requests leave in order.
    for (const unsigned index : SetBits(waiting_banks_)) {
        const Bank& bank = banks_[index];
        const bool is_burst = bank.command <= Command::Write;
        if (config_.policy == DramPolicy::Fifo && is_burst && bank.chosen_order != oldest) {
            continue;
        }
        const Plan candidate = {std::max(from, earliest(bank)),
                                bank.chosen_order | (is_burst ? 0 : bit(63)), index};
        if (candidate.at < next_.at || (candidate.at == next_.at && candidate.rank < next_.rank)) {
            next_ = candidate;
        }
    }
}

std::optional<DramChannel::Completion> DramChannel::issue(DramCounters& counters) {
    const Clock now = next_.at;
    const DramTiming& timing = config_.timing;
    Bank& bank = banks_[next_.bank];
    Queued& queued = bank.queue[bank.chosen];
    // The first command that a request needs tells what it found in the row buffer.
    const Count first = std::exchange(queued.counted, true) ? 0 : 1;
    std::optional<Completion> completion;
    if (bank.command == Command::Precharge) {
        counters.row_conflicts += first;
        bank.open_row = kClosed;
        not_before(bank.next_activate, now + timing.rp);
    } else if (bank.command == Command::Activate) {
        counters.row_misses += first;
        bank.open_row = queued.request.place.row;
        bank.next_column = now + timing.rcd;
        bank.next_precharge = now + timing.ras;
        bank.next_activate = now + timing.rc;
        next_activate_ = now + timing.rrd;
    } else {
        counters.row_hits += first;
        completion = burst(bank, now, counters);
    }
    choose_request(bank);
    if (bank.command == Command::None) {
        waiting_banks_ &= ~bit(next_.bank);
    }
    next_any_ = now + 1;
    plan(next_any_);
    return completion;
}

std::optional<DramChannel::Completion> DramChannel::burst(Bank& bank, Clock now,
                                                          DramCounters& counters) {
    const DramTiming& timing = config_.timing;
    Queued& queued = bank.queue[bank.chosen];
    const bool write = queued.request.write;
    const Clock data_end = now + (write ? timing.cwl : timing.cl) + timing.ccd_s;
    group_next_column_[bank.group] = now + timing.ccd_l;
    not_before(next_read_, write ? data_end + timing.wtr : now + timing.ccd_s);
    not_before(next_write_, now + timing.ccd_s);
    if (write) {
        not_before(bank.next_precharge, data_end + timing.wr);
        counters.write_bytes += config_.burst_bytes;
    } else {
        not_before(next_write_,
                   std::max<Clock>(data_end + kBusTurnaround, timing.cwl) - timing.cwl);
        not_before(bank.next_precharge, now + timing.rtp);
        counters.read_bytes += config_.burst_bytes;
    }
    if (--queued.bursts_left > 0) {
        return std::nullopt;
    }
    const Completion completion = {queued.request, data_end};
    bank.queue.erase(bank.queue.begin() + bank.chosen);
    --queued_;
    return completion;
}

}  // namespace warpscope
