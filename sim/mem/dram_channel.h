// One DRAM channel and its controller: banks with row buffers, and a shared command and data bus.
#pragma once

#include <optional>
#include <vector>

#include "mem/address_map.h"
#include "trace/counters.h"

namespace warpscope {

/// Up to one line, read or written.
struct DramRequest {
    DramPlace place;
    Line line = 0;
    SectorMask sectors = 0;
    bool write = false;
    std::uint8_t slice = 0;  ///< Its place among the channel's slices.
};

/// All times are in DRAM clocks. One command issues in a clock, and a row stays open until another
/// is wanted.
class DramChannel {
public:
    using Clock = std::uint64_t;

    struct Completion {
        DramRequest request;
        Clock data_end = 0;
    };

    explicit DramChannel(const DramConfig& config);

    bool has_room() const { return queued_ < config_.queue_requests; }
    void add(const DramRequest& request, Clock now);

    /// When the next command can issue, or kNever if no request waits.
    Clock next_command() const { return next_.at; }
    /// Issues that command. Returns the request if this was its last burst.
    std::optional<Completion> issue(DramCounters& counters);

    std::size_t footprint() const {
        return banks_.size() * sizeof(Bank) + queued_ * sizeof(Queued);
    }

private:
    enum class Command : std::uint8_t { Read, Write, Activate, Precharge, None };
    static constexpr std::uint32_t kClosed = ~0U;

    struct Queued {
        DramRequest request;
        std::uint64_t order = 0;
        std::uint8_t bursts_left = 0;
        bool counted = false;
    };

    struct Bank {
        Command command = Command::None;  ///< What its chosen request needs next.
        std::uint8_t group = 0;
        std::uint32_t open_row = kClosed;
        std::uint32_t chosen = 0;
        std::uint64_t chosen_order = 0;
        Clock next_activate = 0;
        Clock next_column = 0;
        Clock next_precharge = 0;
        std::vector<Queued> queue;  ///< Oldest first.
    };

    struct Plan {
        Clock at = kNever;
        std::uint64_t rank = 0;  ///< Breaks ties: bursts first, then the oldest request.
        unsigned bank = 0;
    };

    void choose_request(Bank& bank) const;
    Clock earliest(const Bank& bank) const;
    void plan(Clock from);
    std::optional<Completion> burst(Bank& bank, Clock now, DramCounters& counters);

    DramConfig config_;
    std::vector<Bank> banks_;
    std::vector<Clock> group_next_column_;
    std::uint64_t waiting_banks_ = 0;
    std::uint32_t queued_ = 0;
    std::uint64_t arrivals_ = 0;
    Clock next_activate_ = 0;
    Clock next_read_ = 0;
    Clock next_write_ = 0;
    Clock next_any_ = 0;
    Plan next_;
};

}  // namespace warpscope
