// What each warp of one running block knows to have happened before it.
#pragma once

#include <map>

#include "functional/barriers.h"
#include "functional/races/clock.h"
#include "functional/races/core_events.h"
#include "functional/races/shadow.h"

namespace warpscope {

/// A stream's key in a clock is its number. These lie above all such.
constexpr Clock::Key key_of_warp(Step launch, std::uint32_t block, unsigned warp) {
    return (Clock::Key{launch} + 1) << 39 | Clock::Key{block} << 7 | warp;
}
constexpr Clock::Key key_of_block(Step launch, std::uint32_t block) {
    return key_of_warp(launch, block, kMaxWarpsPerSm);
}

/// A block's barriers do not wait for a copy to another block to read its source.
inline bool outlasts_barriers(const Touch& touch) {
    return touch.warp == CoreEvent::kCopyUnit && touch.role == Role::Read;
}

/// Whether a fence and a flag have told the clock's owner of it.
inline bool is_known(const Touch& touch, const Clock& clock) {
    return !clock.empty() &&
           ((touch.time < clock.at(key_of_block(touch.launch, touch.block)) &&
             !outlasts_barriers(touch)) ||
            touch.time < clock.at(key_of_warp(touch.launch, touch.block, touch.warp)));
}

struct Knowledge {
    std::vector<std::uint32_t> warps;  ///< A time for each warp of the block, or empty.
    Clock known;                       ///< Learnt from flags in global memory.
    Clock fenced;                      ///< What a flag written now would tell other blocks.

    void join(const Knowledge& other);
    void archive(auto& keep) { keep(warps, known, fenced); }
};

/// Some bytes of one sector, which are used as a flag.
constexpr std::uint64_t key_of_flag(std::uint32_t sector, std::uint32_t bytes) {
    return std::uint64_t{sector} << 32 | bytes;
}

/// Joins into `learnt` what every flag that overlaps those bytes tells.
template <class Told>
void listen_to(const std::map<std::uint64_t, Told>& flags, std::uint32_t sector,
               std::uint32_t bytes, Told& learnt) {
    for (auto flag = flags.lower_bound(key_of_flag(sector, 0));
         flag != flags.end() && flag->first >> 32 == sector; ++flag) {
        if ((flag->first & bytes) != 0) {
            learnt.join(flag->second);
        }
    }
}

struct BlockOrder {
    struct Warp {
        Knowledge knows;
        std::uint32_t met = 0;      ///< When all its lanes last met.
        std::uint32_t changed = 0;  ///< When it last took part in any synchronisation.
        /// Lane i knows what lane j did before element 32 i + j. Empty until some meet apart.
        std::vector<std::uint32_t> lanes_met;
        /// Its last writes that were left out of the shadow, as others had written the same.
        std::array<std::uint64_t, 4> echoes = {};

        /// The block and the offset of the flag in a cluster's memory that it last looked at.
        std::pair<std::uint64_t, std::uint32_t> cluster_flag = {~std::uint64_t{0}, 0};

        void archive(auto& keep) { keep(knows, met, changed, lanes_met, echoes, cluster_flag); }
    };

    void start(Step of_launch, std::uint32_t in_grid, unsigned count, bool has_copy_unit);
    void meet(Warp& warp, LaneMask lanes) const;
    /// `before` is what precedes the launch.
    void fence(unsigned warp, const Clock& before);
    /// Adds to `told` all that the warp knows and has done.
    void tell(unsigned warp, Knowledge& told);
    void release(unsigned barrier, WarpMask waiting);

    Step launch = 0;
    std::uint32_t index = 0;
    bool is_in_cluster = false;  ///< Other blocks reach its shared memory, past its barriers.
    std::uint32_t time = 0;
    std::uint32_t barrier_time = 0;  ///< Of the last that all its warps waited at.
    unsigned warp_count = 0;
    std::vector<Warp> warps;

    // These go back no further than that barrier.
    std::map<unsigned, Knowledge> arrived;                    ///< By barrier.
    std::array<std::map<std::uint64_t, Knowledge>, 2> flags;  ///< In global, then shared memory.
    Shadow shared;
    RoleSet shared_roles = 0;
    /// Shared accesses that cannot race with each other. Each has its time for its number.
    CoreEvents unshadowed;

    void archive(auto& keep) {
        keep(launch, index, is_in_cluster, time, barrier_time, warp_count, warps, arrived, flags,
             shared, shared_roles, unshadowed);
    }

private:
    void forget_phase();
};

}  // namespace warpscope
