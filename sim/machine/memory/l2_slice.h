// One slice of the L2: write-back, sectored, and the place where global atomics take their time.
#pragma once

#include <array>

#include "memory/cache_tags.h"
#include "memory/dram_channel.h"
#include "memory/interconnect.h"
#include "memory/mshr_table.h"
#include "memory/request_list.h"

namespace warpscope {

class L2Slice {
public:
    struct Contents {
        CacheTags tags;
        std::array<TagArray, 2> near;
        LineMap<WordMask> partly_written;
    };

    /// `index` is its place among the slices of `channel`.
    L2Slice(const GpuConfig& config, unsigned channel, unsigned index, std::uint64_t seed);

    unsigned number() const { return number_; }

    /// The cycles before this have been simulated.
    Cycle reached() const { return reached_; }
    /// Takes at most one fill and one request in each cycle before `end`. The channel has
    /// simulated the cycles before `channel_reached`, and the slice stops early if it needs to know
    /// whether later ones make room in its queue.
    void advance(Cycle end, Cycle channel_reached, Port& port, LaunchCounters counters);
    /// Once it and the channel have reached `end`. Sends the replies that have left by then.
    void settle(Cycle end, Port& port);
    /// Whether it has nothing to do with the channel before `end`.
    bool is_idle(Cycle end, const Port& port) const {
        return port.next_arrival() >= end && fills_.empty() && next_offer_ == kNever;
    }

    /// What it will need in the cycles up to `end`.
    void prefetch(const Port& port, Cycle end) const;

    /// The cycle from which the channel may take its next request, or kNever if it has made none.
    Cycle next_offer() const { return next_offer_; }
    /// The reference holds until the slice next advances.
    const DramRequest& take_dram_request(Cycle now);
    void add_fill(const DramRequest& request, Cycle arrival) {
        next_fill_ = std::min(next_fill_, arrival);
        fills_.push({request, arrival});
    }

    /// Takes in a line that the host wrote, at no cost.
    void warm(Line line);
    Contents contents() const { return {tags_, near_, partly_written_}; }
    /// They must come from a slice of the same shape.
    void warm(const Contents& contents) {
        tags_ = contents.tags;
        near_ = contents.near;
        partly_written_ = contents.partly_written;
    }

    CacheReport report() const;
    /// Of a line that belongs to this slice.
    unsigned set_of(Line line) const { return tags_.set_number(map_.within_slice(line)); }
    void list_in_flight(RequestList& list) const;
    /// The requests that wait for a read of DRAM.
    void list_in_flight(RequestList& list, const DramRequest& request, Hop hop) const;
    std::size_t footprint() const;

    void archive(auto& keep) {
        keep(tags_, near_, waiting_, partly_written_, mshrs_, to_dram_, fills_, replies_, reached_,
             next_fill_, next_offer_, dram_room_at_, free_at_, replayed_);
    }

private:
    /// What `accept` gives in place of a cycle in which to try again.
    static constexpr Cycle kAccepted = 0;

    struct Timed {
        DramRequest request;
        Cycle time = 0;
    };

    bool is_cached(const Packet& request) const {
        return config_.caches_global || request.kind < Packet::Kind::Load;
    }

    void take_fill(Cycle now, LaunchCounters counters);
    Cycle accept(const Packet& request, Cycle now, Port& port, Counters& counters);
    Cycle wait_for_reply_room(Cycle now, Port& port);
    void bypass(const Packet& request, Line line, Cycle now, CacheCounters& counters);
    void end_bypass(const DramRequest& fill, Cycle now);
    Cycle read(const Packet& request, Line line, Cycle now, Counters& counters);
    void write(const Packet& request, Line line, Cycle now, CacheCounters& counters);
    bool bring_near(const Packet& request, Line line);
    Packet cause_of(const DramRequest& fill) const;
    void evict(const TagArray::Way& way, LaunchTag launch, Cycle now, CacheCounters& counters);
    void forget_words(Line line);
    void send_to_dram(DramRequest request, Cycle now);
    void find_dram_room();
    Packet& reply(const Packet& request, Cycle now);
    void send_replies(Cycle end, Port& port);

    Cycle reached_ = 0;
    Cycle next_fill_ = kNever;
    Cycle next_offer_ = kNever;
    /// The first cycle in which the queue to DRAM has room, if the channel has got that far.
    Cycle dram_room_at_ = 0;
    Cycle free_at_ = 0;
    bool replayed_ = false;  ///< The first request has been counted as a replay.
    /// Each with the cycle of its offer. The first `handed_over_` have gone to the channel, and
    /// have instead the first cycle in which they are out of the queue.
    Ring<Timed> to_dram_;
    std::uint32_t handed_over_ = 0;
    Ring<Timed> fills_;
    Ring<Packet> replies_;  ///< Until it settles, some may have left.

    L2Config config_;
    AddressMap map_;
    std::uint8_t index_;
    std::uint16_t number_;
    std::array<SectorMask, kAllSectors + 1> widened_ = {};  ///< To whole bursts.
    CacheTags tags_;
    MshrTable mshrs_;
    Pool<Packet> waiting_;  ///< For DRAM, in an MSHR or going past the cache.
    LineMap<WordMask> partly_written_;
    Clusters clusters_;
    /// In a divided L2, what each side has used lately, and so finds in its own half.
    std::array<TagArray, 2> near_;
};

}  // namespace warpscope
