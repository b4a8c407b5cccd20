// One memory instruction of one warp, held against the earlier touches of its sectors.
#pragma once

#include "functional/races/detector.h"

namespace warpscope {

class RaceDetector::WarpAccess {
public:
    /// `rows` start with the event's own. `memory` is null for shared memory, which is
    /// that of `owner` if there is one.
    WarpAccess(RaceDetector& detector, Launch& launch, BlockOrder& block, const CoreEvent& event,
               const Row* rows, DeviceMemory* memory, std::uint32_t time,
               BlockOrder* owner = nullptr);

    void run();

private:
    /// Earlier touches in the same role and of the same bytes, which are not before this one.
    struct Witnesses {
        unsigned blocks = 0;  ///< Other than its own.
        std::uint32_t last_block = 0;
        bool has_ended = false;  ///< One of those blocks.
        WarpMask warps = 0;      ///< Of its own block.
        LaneMask lanes = 0;      ///< Of its own warp.
        bool repeats = false;    ///< The same lanes did the same, with nothing between.
    };

    void split();
    bool may_pool() const;
    /// Returns false, perhaps with some lanes done, if one reads what nothing has written.
    bool pool_lanes();
    bool pool_sector();
    std::uint32_t sector_at(std::uint32_t offset) const;
    void take_part(unsigned first, unsigned count, unsigned stride);
    std::uint32_t unwritten_bytes() const;
    void check_written();
    void check_stretches();
    void check_sector();
    void compare_values(Shadow::Page& page, const Shadow::Sector& sector);
    bool reads_own_write(std::span<const Touch> touches) const;
    /// Returns whether it found a race.
    bool check_against(const Touch& earlier);
    void count_witness(const Touch& earlier, Witnesses& witnesses);
    bool is_redundant(Shadow::Sector& sector, const Witnesses& witnesses, bool may_settle);
    void record(Shadow::Page& page, Shadow::Sector& sector);
    std::uint32_t bytes_replaced(const Touch& earlier);
    bool try_merge(Touch& earlier) const;
    void use_flag(unsigned count, unsigned stride);

    bool is_before_launch(Step step);
    /// Whether every lane's access is before this one, leaving aside meetings of part of a warp.
    bool is_before(const Touch& earlier);
    bool is_own_warp(const Touch& earlier) const {
        return earlier.warp == now_.warp && earlier.block == now_.block &&
               earlier.launch == now_.launch;
    }
    bool has_same_lanes(const Touch& earlier) const {
        return earlier.shift == now_.shift && earlier.lanes == now_.lanes;
    }
    void report(const RaceSide& other, unsigned byte, unsigned lane);
    std::uint64_t echo() const { return key_of_flag(sector_, now_.bytes); }

    RaceDetector& detector_;
    Launch& launch_;
    BlockOrder& block_;
    BlockOrder::Warp& warp_;
    const CoreEvent& event_;
    const InstructionRoles& roles_;
    const Row* rows_;
    DeviceMemory* memory_;
    const BlockOrder* owner_;
    Shadow& shadow_;
    Role role_;
    Step last_before_launch_ = ~Step{0};

    // Of the part in hand.
    Touch now_;
    std::uint32_t sector_ = 0;
    std::array<std::byte, kSectorBytes> values_ = {};
    std::uint32_t changed_ = 0;  ///< Bytes whose value is not that of the last plain write.
};

}  // namespace warpscope
