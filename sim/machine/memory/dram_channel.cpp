#include "memory/dram_channel.h"

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

std::uint8_t bursts_for(SectorMask sectors, std::uint32_t burst_bytes) {
    const unsigned width = burst_bytes / kSectorBytes;
    std::uint8_t bursts = 0;
    for (unsigned rest = sectors; rest != 0; rest >>= width) {
        bursts += (rest & ((1U << width) - 1)) != 0 ? 1 : 0;
    }
    return bursts;
}

}  // namespace

DramChannel::DramChannel(const GpuConfig& config, bool traced, std::uint64_t seed)
    : capacity_(config.dram.queue_requests),
      burst_bytes_(config.dram.burst_bytes),
      timer_(config.dram),
      banks_(config.dram.banks),
      scheduler_(config.dram.policy, {config, seed}),
      keeps_order_(scheduler_ && scheduler_->keeps_order()),
      refreshes_by_bank_(config.dram.refresh == Refresh::PerBank),
      refresh_interval_(config.dram.timing.refi / (refreshes_by_bank_ ? config.dram.banks : 1)),
      refresh_due_(config.dram.timing.refi == 0 ? kNever : refresh_interval_),
      refresh_banks_(refreshes_by_bank_ ? 1 : ~std::uint64_t{0} >> (64 - config.dram.banks)),
      traced_(traced) {
    for (SectorMask sectors = 0; sectors <= kAllSectors; ++sectors) {
        bursts_for_[sectors] = bursts_for(sectors, burst_bytes_);
    }
    for (unsigned bank = 0; bank < config.dram.banks; ++bank) {
        queue_.add({.older = static_cast<Place>(bank), .newer = static_cast<Place>(bank)});
    }
    plan();
}

void DramChannel::add(const DramRequest& request, Clock now) {
    while (queued_ == 0 && next_.at < now) {
        issue_for_refresh();
    }
    now_ = std::max(now_, now);
    latest_launch_ = request.launch;
    if (arrivals_ + 1 == DramTimer::kOrders) [[unlikely]] {
        renumber();
    }

    const unsigned index = request.place.bank;
    const Place newest = queue_[index].older;
    const auto place = static_cast<Place>(queue_.add(
        {request, newest, static_cast<Place>(index), ++arrivals_, bursts_for_[request.sectors]}));
    queue_[newest].newer = queue_[index].older = place;
    ++queued_;
    waiting_banks_ |= bit(index);

    const Bank& bank = banks_[index];
    if (scheduler_) [[unlikely]] {
        entries_.push_back({now, index, request.place.row, request.by, request.write});
        places_.push_back(place);
        choose_by_rank();
    } else if (bank.command == DramCommand::None ||
               (bank.command == DramCommand::Precharge && request.place.row == bank.open_row)) {
        work_on(index, place, arrivals_);
    } else {
        return;
    }
    plan();
}

/// An order has few bits, so now and then the waiting requests are numbered from 1 again.
[[gnu::noinline]] void DramChannel::renumber() {
    std::vector<Place> by_age;
    for (const unsigned bank : SetBits(waiting_banks_)) {
        for_each_queued(bank, [&](Place at) { by_age.push_back(at); });
    }
    std::ranges::sort(by_age, {}, [this](Place at) { return queue_[at].order; });
    arrivals_ = 0;
    for (const Place at : by_age) {
        queue_[at].order = ++arrivals_;
    }
    for (const unsigned bank : SetBits(scheduler_ ? 0 : waiting_banks_)) {
        work_on(bank, banks_[bank].chosen, queue_[banks_[bank].chosen].order);
    }
}

inline void DramChannel::work_on(unsigned index, Place chosen, unsigned order) {
    using enum DramCommand;
    Bank& bank = banks_[index];
    const DramRequest& request = queue_[chosen].request;
    const bool misses = request.place.row != bank.open_row;
    // By arithmetic, since the host cannot foresee which it is.
    static_assert(static_cast<int>(Read) == 0 && static_cast<int>(Write) == 1 &&
                  static_cast<int>(Activate) == 2 && static_cast<int>(Precharge) == 3);
    const int command = 2 * int{misses} + int{misses ? bank.open_row != kClosedRow : request.write};
    bank.chosen = chosen;
    bank.command = static_cast<DramCommand>(command);
    timer_.bid(index, bank.command, order);
}

/// With no scheduler, row hits go first, and no other bank's choice can change. None of the bank's
/// requests before `from` is a hit.
inline void DramChannel::choose_request(unsigned index, Place from) {
    Bank& bank = banks_[index];
    const Place oldest = queue_[index].newer;
    if (oldest == index) {
        bank.command = DramCommand::None;
        waiting_banks_ &= ~bit(index);
    } else if (!scheduler_) {
        while (from != index && queue_[from].request.place.row != bank.open_row) {
            from = queue_[from].newer;
        }
        const Place chosen = from == index ? oldest : from;
        work_on(index, chosen, queue_[chosen].order);
    }
}

[[gnu::noinline]] void DramChannel::choose_by_rank() {
    out_of_turn_ = 0;
    if (entries_.empty()) {
        return;
    }
    for (DramEntry& entry : entries_) {
        entry.is_row_hit = entry.row == banks_[entry.bank].open_row;
    }
    scheduler_->rank(entries_, now_);

    // For each bank, its entry's rank and 1 + its index.
    std::array<std::pair<std::uint64_t, std::size_t>, std::size_t{1} << DramTimer::kBankBits>
        choices;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const Bank& bank = banks_[entries_[i].bank];
        auto& choice = choices[entries_[i].bank];
        if (bank.committed ? places_[i] == bank.chosen
                           : choice.second == 0 || entries_[i].rank < choice.first) {
            choice = {entries_[i].rank, i + 1};
        }
    }
    for (const unsigned index : SetBits(waiting_banks_)) {
        unsigned order = 1;
        for (const unsigned other : SetBits(waiting_banks_)) {
            order += choices[other] < choices[index] ? 1 : 0;
        }
        work_on(index, places_[choices[index].second - 1], order);
        const bool waits = keeps_order_ && order != 1 && is_burst(banks_[index].command);
        out_of_turn_ |= waits ? bit(index) : 0;
    }
}

/// In a tie it goes before any request's command.
inline void DramChannel::consider_for_refresh(Clock at, unsigned bank, DramCommand command) {
    if (at < next_.at || (at == next_.at && !next_.for_refresh)) {
        next_ = {at, bank, command, true};
    }
}

inline void DramChannel::plan_among(std::uint64_t banks) {
    const DramTimer::Winner winner = timer_.first_legal(banks, now_);
    next_ = {winner.at, winner.bank, banks_[winner.bank].command};
}

inline void DramChannel::plan() {
    const std::uint64_t bidding = waiting_banks_ & ~out_of_turn_;
    // A row just opened gets one burst, or frequent refreshes could close it for ever.
    const std::uint64_t yielding = refresh_banks_ & ~unused_banks_;
    plan_among(now_ >= refresh_due_ ? bidding & ~yielding : bidding);
    if (next_.at >= refresh_due_ && refresh_due_ != kNever) {
        if (now_ < refresh_due_ && (yielding & bit(next_.bank)) != 0) {
            plan_among(bidding & ~yielding);
        }
        plan_refresh();
    }
}

inline void DramChannel::plan_refresh() {
    const Clock from = std::max(now_, refresh_due_);
    const std::uint64_t closable = ~unused_banks_ | out_of_turn_;
    Clock all_idle = from;
    bool all_closed = true;
    for (const unsigned index : SetBits(refresh_banks_)) {
        const bool is_open = banks_[index].open_row != kClosedRow;
        all_idle = std::max(all_idle, timer_.earliest(DramCommand::Refresh, index));
        all_closed = all_closed && !is_open;
        if (is_open && (closable & bit(index)) != 0) {
            consider_for_refresh(std::max(from, timer_.earliest(DramCommand::Precharge, index)),
                                 index, DramCommand::Precharge);
        }
    }
    if (all_closed) {
        consider_for_refresh(all_idle, lowest_bit(refresh_banks_), DramCommand::Refresh);
    }
}

LaunchTag DramChannel::next_launch() const {
    return next_.for_refresh ? latest_launch_ : queue_[banks_[next_.bank].chosen].request.launch;
}

inline void DramChannel::record(std::uint32_t row) {
    const DramCommand command = next_.command;
    now_ = next_.at;
    timer_.record(command, next_.bank, now_);
    const bool everywhere = command == DramCommand::Refresh && !refreshes_by_bank_;
    banks_[next_.bank].last[static_cast<std::size_t>(command)] = now_;
    DramTraceEntry& entry = recent_[commands_++ % kRecentCommands];
    entry = {now_, row, command,
             everywhere ? DramTraceEntry::kAllBanks : static_cast<std::uint8_t>(next_.bank)};
    if (traced_) [[unlikely]] {
        trace_.push_back(entry);
    }
}

void DramChannel::issue_for_refresh() {
    const unsigned index = next_.bank;
    record(0);
    if (next_.command == DramCommand::Precharge) {
        banks_[index].open_row = kClosedRow;
        banks_[index].committed = false;
        unused_banks_ &= ~bit(index);
        choose_request(index, static_cast<Place>(index));
        if (scheduler_) {
            choose_by_rank();
        }
    } else {
        for (const unsigned other : SetBits(refresh_banks_)) {
            banks_[other].last[static_cast<std::size_t>(DramCommand::Refresh)] = now_;
        }
        refresh_due_ += refresh_interval_;
        if (refreshes_by_bank_) {
            refresh_banks_ = bit(index + 1 == banks_.size() ? 0 : index + 1);
        }
    }
    plan();
}

const DramRequest* DramChannel::issue(DramCounters& counters) {
    const DramCommand command = next_.command;
    if (next_.for_refresh) [[unlikely]] {
        counters.refreshes += command == DramCommand::Refresh ? 1 : 0;
        issue_for_refresh();
        return nullptr;
    }
    const unsigned index = next_.bank;
    Bank& bank = banks_[index];
    Queued& queued = queue_[bank.chosen];
    const DramRequest& request = queued.request;
    const bool activates = command == DramCommand::Activate;
    unused_banks_ = (unused_banks_ & ~bit(index)) | std::uint64_t{activates} << index;
    bank.committed = command != DramCommand::Precharge;

    // The first command that a request needs tells what it found in the row buffer.
    static constexpr std::array kFound = {&DramCounters::row_hits, &DramCounters::row_hits,
                                          &DramCounters::row_misses, &DramCounters::row_conflicts};
    counters.*kFound[static_cast<std::size_t>(command)] +=
        std::exchange(queued.counted, true) ? 0 : 1;
    const DramRequest* completed = nullptr;
    if (is_burst(command)) {
        (request.write ? counters.write_bytes : counters.read_bytes) += burst_bytes_;
        counters.turnarounds += std::exchange(writing_, request.write) != request.write ? 1 : 0;
        if (--queued.bursts_left == 0) {
            completed = &request;
            retire(index);
        }
    } else {
        bank.open_row = activates ? request.place.row : kClosedRow;
        work_on(index, bank.chosen, queued.order);
    }
    record(request.place.row);
    if (scheduler_) [[unlikely]] {
        choose_by_rank();
    }
    plan();
    return completed;
}

/// The bank's chosen request has had its last burst.
inline void DramChannel::retire(unsigned index) {
    Bank& bank = banks_[index];
    const Queued& done = queue_[bank.chosen];
    if (scheduler_) [[unlikely]] {
        const auto place = std::ranges::find(places_, bank.chosen);
        entries_.erase(entries_.begin() + (place - places_.begin()));
        places_.erase(place);
    }
    queue_[done.older].newer = done.newer;
    queue_[done.newer].older = done.older;
    queue_.remove(bank.chosen);
    --queued_;
    bank.committed = false;
    choose_request(index, done.newer);
}

}  // namespace warpscope
