// One DRAM channel's controller: its queue, the banks' row buffers, and refresh.
#pragma once

#include <functional>
#include <vector>

#include "counters/counters.h"
#include "memory/address_map.h"
#include "memory/dram_scheduler.h"
#include "memory/dram_timer.h"
#include "reports/memory.h"
#include "support/pool.h"

namespace warpscope {

/// Up to one line, read or written.
struct DramRequest {
    DramPlace place = {};
    Line line = 0;
    SectorMask sectors = 0;
    bool write = false;
    std::uint8_t slice = 0;  ///< Its place among the channel's slices.
    LaunchTag launch = 0;
    std::uint32_t token = 0;  ///< The slice's name for the request that a read is for.
    Requester by = {};
};

/// All times are in DRAM clocks. A row stays open until another is wanted, or a refresh is due.
class DramChannel {
public:
    using Clock = DramClock;

    explicit DramChannel(const GpuConfig& config, bool traced = false, std::uint64_t seed = 0);

    bool has_room() const { return queued_ < capacity_; }
    bool is_idle() const { return queued_ == 0; }
    /// It must have room.
    void add(const DramRequest& request, Clock now);

    /// When the next command can issue, or kNever if no request waits. An idle channel catches up
    /// with its refreshes when a request comes.
    Clock next_command() const { return queued_ == 0 ? kNever : next_.at; }
    /// The launch that the next command is charged to.
    LaunchTag next_launch() const;
    /// Issues that command. If it was a request's last burst, returns the request, which stays
    /// there until the next is added.
    const DramRequest* issue(DramCounters& counters);
    /// When the data of the burst just issued has passed.
    Clock data_end() const {
        return timer_.data_end(writing_ ? DramCommand::Write : DramCommand::Read, now_);
    }

    /// Every command so far, if the channel is traced.
    const std::vector<DramTraceEntry>& trace() const { return trace_; }

    ChannelReport report(Clock now) const;
    void for_each_request(const std::function<void(const DramRequest&, Hop)>& visit) const;

    std::size_t footprint() const {
        return banks_.size() * sizeof(Bank) + timer_.footprint() + queue_.footprint() +
               trace_.size() * sizeof(DramTraceEntry) + entries_.size() * sizeof(DramEntry);
    }

    void archive(auto& keep) {
        keep(timer_, banks_, queue_, waiting_banks_, unused_banks_, out_of_turn_, queued_,
             arrivals_, now_, next_, writing_, latest_launch_, refresh_due_, refresh_banks_,
             commands_, recent_, trace_, scheduler_, entries_, places_);
    }

private:
    static constexpr std::size_t kRecentCommands = 128;

    /// A request's index in `queue_`. A bank's requests form a ring, oldest first, whose head is at
    /// the bank's own number.
    using Place = std::uint16_t;

    struct Queued {
        DramRequest request;
        Place older = 0;
        Place newer = 0;
        std::uint16_t order = 0;  ///< From 1.
        std::uint8_t bursts_left = 0;
        bool counted = false;
    };

    struct Bank {
        DramCommand command = DramCommand::None;  ///< What its chosen request needs next.
        bool committed = false;  ///< Its chosen request has had its row opened, or a burst.
        Place chosen = 0;
        std::uint32_t open_row = kClosedRow;
        std::array<Clock, 5> last = {kNever, kNever, kNever, kNever, kNever};  ///< By command.
    };

    struct Plan {
        Clock at = kNever;
        unsigned bank = 0;
        DramCommand command = DramCommand::None;
        bool for_refresh = false;
    };

    template <class Visit>
    void for_each_queued(unsigned bank, Visit visit) const {
        for (Place at = queue_[bank].newer; at != bank; at = queue_[at].newer) {
            visit(at);
        }
    }
    void renumber();
    void choose_request(unsigned index, Place from);
    void choose_by_rank();
    void work_on(unsigned index, Place chosen, unsigned order);
    void plan();
    void plan_among(std::uint64_t banks);
    void plan_refresh();
    void consider_for_refresh(Clock at, unsigned bank, DramCommand command);
    void issue_for_refresh();
    void record(std::uint32_t row);
    void retire(unsigned index);

    std::uint32_t capacity_;
    std::uint32_t burst_bytes_;
    std::array<std::uint8_t, kAllSectors + 1> bursts_for_ = {};  ///< By sectors.
    DramTimer timer_;
    std::vector<Bank> banks_;
    Pool<Queued> queue_;
    std::uint64_t waiting_banks_ = 0;
    std::uint64_t unused_banks_ = 0;  ///< Activated, and not yet read or written.
    std::uint64_t out_of_turn_ = 0;   ///< Those that the scheduler keeps from moving data.
    std::uint32_t queued_ = 0;
    std::uint16_t arrivals_ = 0;
    Clock now_ = 0;
    Plan next_;
    bool writing_ = false;
    LaunchTag latest_launch_ = 0;

    PolicyHandle<DramScheduler> scheduler_;
    bool keeps_order_;
    // Only with a scheduler: the whole queue, oldest first, and each entry's place.
    std::vector<DramEntry> entries_;
    std::vector<Place> places_;

    bool refreshes_by_bank_;
    Clock refresh_interval_;
    Clock refresh_due_;
    std::uint64_t refresh_banks_;  ///< Those that the next refresh covers.

    Count commands_ = 0;
    bool traced_;
    std::vector<DramTraceEntry> trace_;
    std::array<DramTraceEntry, kRecentCommands> recent_ = {};
};

}  // namespace warpscope
