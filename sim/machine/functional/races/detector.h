// Finds two accesses to one byte that clash, and that nothing puts in order.
#pragma once

#include <optional>

#include "functional/races/block_order.h"
#include "functional/races/stretch_map.h"

namespace warpscope {

class DeviceMemory;
struct LaunchImage;

struct RaceSide {
    /// For a read that was pooled with those of other threads and blocks.
    static constexpr std::uint32_t kSomeThread = ~0U;

    Step step = 0;
    bool writes = false;
    Pc pc = kNoPc;  ///< With the next two, only if it is a thread's.
    std::uint32_t block = 0;
    std::uint32_t thread = 0;
};

struct Race {
    RaceSide side;
    RaceSide other;   ///< The one that the detector saw first.
    Bytes place = 0;  ///< A physical address, or an offset in shared memory.
    bool is_shared = false;
};

/// It must hear of each access after all those that are ordered before it. Beyond that, the order
/// in which it hears of them does not decide whether it finds a race.
class RaceDetector {
public:
    struct Origin {
        Step step = 0;
        std::uint32_t stream = 0;
        const Clock& before;  ///< Of streams. Step s is before it if its stream's time is above s.
    };

    void begin_launch(const Origin& origin, const LaunchImage& image,
                      std::shared_ptr<KernelRoles> roles, bool lock_step,
                      const DeviceMemory& memory);
    void end_launch(std::uint32_t number) { launches_.erase(number); }
    /// Also marks in `memory` the bytes that are written.
    void hear(std::uint32_t number, unsigned sm, const CoreEvents& done, DeviceMemory& memory);
    /// A copy, a fill or the host touches these physical addresses.
    void hear(const Origin& origin, Bytes first, Bytes end, StretchTouch touch, bool is_host);
    bool has_flags() const { return !flags_.empty(); }
    /// Adds to `learnt` what the flags at these addresses tell.
    void listen(Bytes first, Bytes end, Clock& learnt) const;
    /// All that it has heard of is before all that it will.
    void forget();
    /// The same, for one sector of global memory.
    void forget_sector(std::uint32_t sector);

    const std::optional<Race>& race() const { return race_; }
    /// The first read of global memory that nothing had written. It has no other side.
    const std::optional<Race>& unwritten_read() const { return unwritten_read_; }

    Bytes footprint(const RaceDetector* other) const;
    void archive(Archive& keep);

private:
    class WarpAccess;

    struct Launch {
        Step step = 0;
        Clock before;
        std::shared_ptr<KernelRoles> roles;
        unsigned warps_per_block = 0;
        bool lock_step = false;
        std::map<std::uint64_t, BlockOrder> blocks = {};  ///< By SM and slot.
        std::uint32_t oldest_block = 0;                   ///< Those before it have ended.
        /// By PC, addresses that no copy, fill or host access beside the launch has touched. Empty
        /// while that holds for all.
        std::vector<std::pair<Bytes, Bytes>> quiet = {};
        /// No other launch can race with it so far, and it writes only the buffers listed. Its
        /// reads of the others can then be pooled, since only a later command could race with them.
        bool pools_reads = false;
        std::vector<Address> written_buffers = {};
        bool has_clusters = false;
        bool has_bulk_copies = false;
        /// What blocks have signalled to each other, by the block and the offset.
        std::map<std::pair<std::uint64_t, std::uint32_t>, Clock> signals = {};

        void listen(std::pair<std::uint64_t, std::uint32_t> place, Clock& learnt) const {
            if (const auto told = signals.find(place); told != signals.end()) {
                learnt.join(told->second);
            }
        }
        void archive(auto& keep) {
            keep(step, before, roles, warps_per_block, lock_step, blocks, oldest_block, quiet,
                 pools_reads, written_buffers, has_clusters, has_bulk_copies, signals);
        }
    };

    struct Source {
        std::uint32_t stream = 0;
        bool is_host = false;
    };

    /// By stream, its last step of some kind.
    using LastSteps = std::map<std::uint32_t, Step>;

    bool is_before(Step step, const Clock& clock) const {
        return clock.at(sources_[step].stream) > step;
    }
    static bool are_before(const LastSteps& steps, const Clock& clock);
    /// Whether a thread's access in that role races with it, if nothing orders them.
    bool clashes(Role role, const StretchTouch& touch) const;
    void note_source(const Origin& origin, bool is_host);
    void check_against_threads(const Origin& origin, Bytes first, Bytes end,
                               const StretchTouch& touch);
    static void start_block(Launch& launch, BlockOrder& block, std::uint32_t index);
    void hear_shared(Launch& launch, BlockOrder& block, const CoreEvent& event, const Row* rows);
    static void hear_signal(Launch& launch, BlockOrder& block, const CoreEvent& event);
    static RaceSide side_of(const Touch& touch, unsigned lane);

    std::vector<Source> sources_;               ///< By step.
    std::map<std::uint32_t, Launch> launches_;  ///< Those that are running.
    LastSteps last_launches_;
    LastSteps last_stretches_;
    Shadow global_;
    StretchMap stretches_;
    std::map<std::uint64_t, Clock> flags_;
    std::optional<Race> race_;
    std::optional<Race> unwritten_read_;
};

}  // namespace warpscope
